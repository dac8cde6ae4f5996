"""Certificates: proofs that can be kept, checked and read."""
