"""Reading and writing PDN. Users reach it through `gamechest.pdn`."""
