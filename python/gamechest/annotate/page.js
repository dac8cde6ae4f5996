"use strict";
const byId = (id) => document.getElementById(id);
const { parts, chapters } = JSON.parse(byId("data").textContent);
const [BACK, FORWARD, CAPTION, PICTURE] = [0, 1, 2, 3];
let steps = [];
let current = 0;

function show(number) {
  const step = steps[number];
  current = number;
  byId("board").innerHTML = step ? step[PICTURE].map((part) => parts[part]).join("\n") : "";
  byId("caption").textContent = step ? step[CAPTION] : "";
  for (const [id, way] of [["first", BACK], ["back", BACK], ["forward", FORWARD], ["last", FORWARD]]) {
    byId(id).setAttribute("aria-disabled", neighbour(number, way) === null);
  }
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const button = list.querySelector(`[data-step="${number}"]`);
  button?.setAttribute("aria-current", "step");
  // Only the list scrolls, so that on a phone the board stays in view.
  const top = button ? button.offsetTop : 0;
  if (top < list.scrollTop || top + 40 > list.scrollTop + list.clientHeight) {
    list.scrollTop = top - list.clientHeight / 2;
  }
}

function neighbour(number, way) {
  return steps[number]?.[way] ?? null;
}

function walk(way, most) {
  let number = current;
  for (let taken = 0; taken < most && neighbour(number, way) !== null; taken++) {
    number = neighbour(number, way);
  }
  show(number);
}

function openChapter(index) {
  const chapter = chapters[index];
  if (!chapter) return;
  byId("chapter").selectedIndex = index;
  byId("about").innerHTML = chapter.about;
  byId("moves").innerHTML = chapter.moves;
  steps = chapter.steps;
  show(0);
}

const keys = {
  Home: () => walk(BACK, Infinity),
  ArrowLeft: () => walk(BACK, 1),
  ArrowRight: () => walk(FORWARD, 1),
  End: () => walk(FORWARD, Infinity),
  p: () => openChapter(byId("chapter").selectedIndex - 1),
  n: () => openChapter(byId("chapter").selectedIndex + 1),
};
byId("first").onclick = keys.Home;
byId("back").onclick = keys.ArrowLeft;
byId("forward").onclick = keys.ArrowRight;
byId("last").onclick = keys.End;
byId("chapter").onchange = (event) => openChapter(event.target.selectedIndex);
byId("moves").onclick = (event) => {
  if (event.target.dataset.step) show(Number(event.target.dataset.step));
};
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
openChapter(0);
