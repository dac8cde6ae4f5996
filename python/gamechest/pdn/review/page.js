"use strict";
const byId = (id) => document.getElementById(id);
const { parts, chapters } = JSON.parse(byId("data").textContent);
const [BACK, FORWARD, CAPTION, PICTURE] = [0, 1, 2, 3];
let steps = [];
let current = 0;
let flipped = false;

function show(number) {
  const step = steps[number];
  current = number;
  byId("board").innerHTML = step ? step[PICTURE + flipped].map((part) => parts[part]).join("\n") : "";
  byId("caption").textContent = step ? step[CAPTION] : "";
  for (const [id, way] of [["first", BACK], ["back", BACK], ["forward", FORWARD], ["last", FORWARD]]) {
    byId(id).setAttribute("aria-disabled", neighbour(number, way) === null);
  }
  const list = byId("moves");
  const button = markCurrent(list, number);
  markCurrent(byId("graph"), number);
  // Only the list scrolls, so that on a phone the board stays in view.
  const top = button ? button.offsetTop : 0;
  if (top < list.scrollTop || top + 40 > list.scrollTop + list.clientHeight) {
    list.scrollTop = top - list.clientHeight / 2;
  }
}

function markCurrent(area, number) {
  area.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const element = area.querySelector(`[data-step="${number}"]`);
  element?.setAttribute("aria-current", "step");
  return element;
}

function flip() {
  flipped = !flipped;
  byId("flip").setAttribute("aria-pressed", flipped);
  show(current);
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
  byId("graph").innerHTML = chapter.graph;
  steps = chapter.steps;
  byId("flip").hidden = !steps.length || `${steps[0][PICTURE]}` === `${steps[0][PICTURE + 1]}`;
  show(0);
}

// A puzzle's answer is not in the list, so no key leads to it.
function turnChapter(by) {
  const list = byId("chapter");
  if (!list.hidden) openChapter(list.selectedIndex + by);
}

const keys = {
  Home: () => walk(BACK, Infinity),
  ArrowLeft: () => walk(BACK, 1),
  ArrowRight: () => walk(FORWARD, 1),
  End: () => walk(FORWARD, Infinity),
  f: flip,
  p: () => turnChapter(-1),
  n: () => turnChapter(1),
};
byId("first").onclick = keys.Home;
byId("back").onclick = keys.ArrowLeft;
byId("forward").onclick = keys.ArrowRight;
byId("last").onclick = keys.End;
byId("chapter").onchange = (event) => openChapter(event.target.selectedIndex);
byId("flip").onclick = flip;
byId("reveal")?.addEventListener("click", () => {
  byId("reveal").remove();
  openChapter(1);
  byId("forward").focus({ preventScroll: true });
});
byId("moves").onclick = byId("graph").onclick = (event) => {
  if (event.target.dataset.step) show(Number(event.target.dataset.step));
};
function showDefences(areShown) {
  document.querySelector("main").hidden = areShown;
  byId("defences").hidden = !areShown;
  document.querySelector(areShown ? '#defences [tabindex="0"]' : "#defend")?.focus({ preventScroll: true });
}
byId("about").onclick = (event) => {
  if (event.target.id === "defend") showDefences(true);
};
addEventListener("gamechest-leave", () => showDefences(false));
document.addEventListener("keydown", (event) => {
  if (document.querySelector("main").hidden) return;
  if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
openChapter(0);
