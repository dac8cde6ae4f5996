// The page of `gamechest board`.
async function ask(command) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(command) };
  const response = await fetch(location.pathname, request).catch(() => null);
  if (!response) throw new Error("There is no answer: gamechest board has stopped.");
  if (!response.ok) throw new Error(`Refused: ${await response.text()}.`);
  return response.json();
}

new Board(document.getElementById("gamechest-board"), ask, { isWholePage: true }).send("look");
