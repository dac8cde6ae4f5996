// Draws a view and sends commands. Whatever a view says is written as text, never as markup.
//
// A view has: version; title and facts; scene, pieces and flipped; at, which names the position,
// and its text; status, remark and tone; last and arrow; choices, their heading and whether they
// are valued; line and ply; tabs and controls; editing; busy and fault. A command is {do, value}.
const LOOK_INTERVAL = 100;
const PATIENCE = 2000;
const STEPS = [
  ["first", "First position", "Home", "M6 5h2v14H6zM19 5v14L9 12z"],
  ["back", "Previous move", "Left arrow or Page Up", "M17 5v14L6 12z"],
  ["forward", "Next move", "Right arrow or Page Down", "M7 5v14l11-7z"],
  ["last", "Last position", "End", "M16 5h2v14h-2zM5 5v14l10-7z"],
  ["flip", "Flip the board", "F", "M8 3l5 6H9v10H7V9H3zM16 21l-5-6h4V5h2v10h4z"],
];
const STEP_KEYS = { Home: "first", ArrowLeft: "back", PageUp: "back", ArrowRight: "forward", PageDown: "forward", End: "last", f: "flip" };

// Elements are kept from one view to the next, so that the focus and a half-made click survive.
function fill(parent, items, keyOf, create, update) {
  const focused = parent.querySelector(":focus");
  const old = new Map([...parent.children].map((child) => [child.key, child]));
  const children = items.map((item, index) => {
    const key = keyOf(item, index);
    const child = old.get(key) ?? Object.assign(create(item, index), { key });
    child.item = item;
    update(child, item, index);
    return child;
  });
  const kept = new Set(children);
  for (const child of old.values()) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
  if (focused?.isConnected) focused.focus({ preventScroll: true });
}

class Board {
  // `ask(command)` promises {view, problem, file}, each of which may be missing.
  constructor(parent, ask, { isWholePage = false } = {}) {
    this.ask = ask;
    this.isWholePage = isWholePage;
    this.queue = Promise.resolve();
    this.isTurned = false;
    this.grid = new Grid({
      play: (move) => this.send("move", move),
      put: (square) => this.send("square", square),
      say: (text, isProblem) => (isProblem ? write(this.parts.problem, text) : this.say(text)),
      picked: () => {
        write(this.parts.problem, "");
        this.drawChoices();
      },
    });
    parent.append((this.element = this.build()));
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    if (!isWholePage) return;
    document.addEventListener("keydown", (event) => {
      if (event.target === document.body && this.element.offsetParent) this.onKey(event);
    });
  }

  build() {
    const parts = (this.parts = {});
    const part = (name, tag, attributes, ...children) => (parts[name] = make(tag, name, attributes, ...children));
    const field = (name, label, command) => {
      const input = part(name, "input", { type: "text", maxlength: 1000, spellcheck: false, autocomplete: "off", autocapitalize: "off" });
      input.addEventListener("keydown", async ({ key }) => {
        const text = input.value.trim();
        if (key !== "Enter" || !text || input.readOnly) return;
        if ((await this.send(command, text)) && command === "move" && input.value.trim() === text) input.value = "";
      });
      return part(`${name}-field`, "label", {}, make("span", "", {}, label), input);
    };
    const steps = STEPS.map(([name, label, keys, outline]) => {
      const icon = set(document.createElementNS(SVG, "svg"), { viewBox: "0 0 24 24", "aria-hidden": true });
      icon.append(set(document.createElementNS(SVG, "path"), { d: outline }));
      const button = part(name, "button", { type: "button", "aria-label": label, title: `${label} (${keys})` }, icon);
      button.onclick = () => this.step(name);
      return button;
    });
    const stage = make("div", "stage", {}, this.grid.element, make("div", "steps", { role: "group", "aria-label": "Steps" }, ...steps));
    const panel = make("div", "panel", {},
      part("tabs", "div", { role: "group", "aria-label": "Mode" }),
      make("div", "news", {},
        make("p", "state", {}, part("status", "strong"), part("busy", "span")),
        part("remark", "p"),
        part("problem", "p", { role: "alert" })),
      part("controls", "div", { role: "group", "aria-label": "Options" }),
      part("lists", "div", {},
        make("div", "list", {}, part("heading", "h2"), part("choices", "div", { role: "toolbar", "aria-orientation": "vertical" })),
        make("div", "list", {}, make("h2", "", {}, "Line"), part("line", "div", { role: "toolbar", "aria-label": "Line" }))),
      make("div", "fields", {}, field("typed", "Type a move", "move"), field("text", "Position", "position")));
    parts.choices.addEventListener("keydown", (event) => this.onChoiceKey(event));
    const top = make("div", "top", {}, part("title", this.isWholePage ? "h1" : "h2"), part("facts", "div"));
    const layout = make("div", "layout", {}, top, stage, panel, part("spoken", "p", { role: "status" }));
    // JupyterLab would otherwise take some keys for its own shortcuts.
    return make("div", "board", { "data-lm-suppress-shortcuts": true }, layout);
  }

  // Commands go one at a time, in order. `value` may be a function, to be read when its turn comes.
  send(command, value = "") {
    const at = this.view?.at;
    return (this.queue = this.queue.then(async () => {
      let reply;
      const slow = setTimeout(write, PATIENCE, this.parts.busy, "Waiting for Python, which is busy or has stopped");
      try {
        reply = await this.ask({ do: command, value: String(value.call ? value() : value), at, seen: this.view?.version });
      } catch (error) {
        write(this.parts.problem, error.message);
        return false;
      } finally {
        clearTimeout(slow);
        write(this.parts.busy, reply && this.view?.busy);
      }
      if (command !== "look") write(this.parts.problem, reply.problem && `${reply.problem[0].toUpperCase()}${reply.problem.slice(1)}`);
      this.show(reply.view ?? this.view);
      if (reply.file) this.download(reply.file);
      return !reply.problem;
    }));
  }

  show(view) {
    if (view.version < this.view?.version) return;
    const before = this.view;
    this.view = view;
    clearTimeout(this.timer);
    if (view.busy && !this.isClosed) this.timer = setTimeout(() => this.send("look"), LOOK_INTERVAL);
    if (view.version !== before?.version) this.draw(before);
  }

  close() {
    this.isClosed = true;
    clearTimeout(this.timer);
  }

  draw(before) {
    const { view, parts } = this;
    const hadFocus = this.element.matches(":focus-within");
    const hasMoved = view.at !== before?.at;
    if (view.flipped !== before?.flipped) this.isTurned = false;
    if (hasMoved) this.grid.preview = null;
    if (this.isWholePage && parts.title.textContent !== view.title && document.title.endsWith("gamechest")) {
      document.title = `${view.title} · gamechest`;
    }
    write(parts.title, view.title);
    fill(parts.facts, view.facts, (_, index) => index, () => make("p"), write);
    write(parts.status, view.status);
    write(parts.busy, view.busy);
    write(set(parts.remark, { "data-tone": view.tone }), view.remark);
    if (view.fault) write(parts.problem, view.fault);
    this.grid.show(view, view.flipped !== this.isTurned);
    this.drawControls(parts.tabs, view.tabs ?? []);
    this.drawControls(parts.controls, view.controls);
    this.drawChoices();
    this.drawLine(hasMoved);
    parts.lists.hidden = parts["typed-field"].hidden = Boolean(view.editing);
    parts["text-field"].hidden = !view.text;
    parts.text.readOnly = !view.tabs;
    if (view.text !== before?.text) parts.text.value = view.text;
    if (hadFocus && !this.element.matches(":focus-within")) this.grid.rest(this.grid.cursor, true);
    const news = this.news();
    if (before && news !== this.lastNews) this.say(news);
    this.lastNews = news;
  }

  news() {
    const { last, status, remark, line, ply } = this.view;
    const route = last?.routes[0].join(" to ") || last?.move;
    const move = last && `${route}${last.captured.length ? `, taking ${last.captured.join(" and ")}` : ""}.`;
    return [move, `${status}.`, remark, line?.[ply].comment].filter(Boolean).join(" ");
  }

  say(text) {
    write(this.parts.spoken, text);
  }

  drawControls(parent, controls) {
    const keyOf = (control) => JSON.stringify([control.do, control.label, control.options, control.figure]);
    const create = ({ do: command, label, value, options, figure, wide }) => {
      if (options) {
        const select = make("select", "", {}, ...options.map(([value, text]) => make("option", "", { value }, text)));
        select.onchange = () => this.send(command, select.value);
        return make("label", wide ? "wide" : "", {}, make("span", "", {}, label), select);
      }
      const picture = this.view.scene.figures[figure] && make("img", "", { src: this.view.scene.figures[figure].image, alt: label });
      const button = make("button", picture ? "figure" : "", { type: "button", title: picture ? label : null }, picture ?? label);
      button.onclick = () => button.item.disabled || this.send(command, value);
      return button;
    };
    fill(parent, controls, keyOf, create, (element, control) => {
      if (control.options) element.lastChild.value = control.value;
      else set(element, { "aria-pressed": control.pressed, "aria-disabled": control.disabled });
    });
  }

  drawChoices() {
    const { view, parts, grid } = this;
    const choices = (view.choices ?? []).filter(({ routes }) => routes.some((route) => startsWith(route, grid.picked)));
    const hadFocus = parts.choices.matches(":focus-within");
    write(parts.heading, view.heading);
    set(parts.choices, { "aria-label": view.heading });
    parts.lists.classList.toggle("gcb-bare", !view.valued);
    const create = () => {
      const button = make("button", "", { type: "button" }, make("b"), " ", make("span", "value"), " ", make("small"));
      button.onclick = () => this.send("move", button.item.move);
      button.onpointermove = button.onfocus = () => grid.preview === button.item.routes[0] || grid.point(button.item.routes[0]);
      button.onpointerleave = button.onblur = () => grid.point(null);
      return button;
    };
    fill(parts.choices, choices, (choice) => choice.move, create, (button, choice, index) => {
      const [move, value, notes] = button.children;
      button.tabIndex = index ? -1 : 0;
      write(move, choice.move);
      write(set(value, { "data-tone": choice.tone }), choice.value);
      write(notes, [choice.trust, choice.tag].filter(Boolean).join(", "));
    });
    // While the computer replies the list is empty, and it keeps the focus for when it is not.
    parts.choices.tabIndex = -1;
    if (hadFocus && !parts.choices.querySelector(":focus")) (parts.choices.firstChild ?? parts.choices).focus({ preventScroll: true });
  }

  drawLine(hasMoved) {
    const { line = [], ply = 0 } = this.view;
    const list = this.parts.line;
    const hadFocus = list.matches(":focus-within");
    const create = (_, index) => {
      const button = make("button", "", { type: "button" });
      button.onclick = () => this.send("go", index);
      return make("span", "", {}, button, " ", make("i"), " ");
    };
    fill(list, line, (_, index) => index, create, ({ children: [button, comment] }, step, index) => {
      set(button, { "aria-current": index === ply ? "step" : null, tabindex: index === ply ? 0 : -1 });
      write(set(button, { "data-forks": step.forks ? "" : null, title: step.forks ? "Other moves were tried here" : null }), step.label);
      write(comment, step.comment);
    });
    for (const name of ["first", "back"]) set(this.parts[name], { "aria-disabled": ply === 0 });
    for (const name of ["forward", "last"]) set(this.parts[name], { "aria-disabled": ply >= line.length - 1 });
    const current = list.children[ply]?.firstChild;
    if (hadFocus) current?.focus({ preventScroll: true });
    // Only the list scrolls, so that the board stays in view.
    if (current && hasMoved) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  }

  step(name) {
    if (name === "flip") {
      this.isTurned = !this.isTurned;
      return this.grid.show(this.view, this.view.flipped !== this.isTurned);
    }
    const by = { first: -Infinity, back: -1, forward: 1, last: Infinity }[name];
    if (this.view.line) this.send("go", () => Math.max(0, Math.min(this.view.ply + by, this.view.line.length - 1)));
  }

  onKey(event) {
    const name = Object.hasOwn(STEP_KEYS, event.key) && STEP_KEYS[event.key];
    if (!name || !this.view || event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
    event.preventDefault();
    event.stopPropagation();
    this.step(name);
  }

  onChoiceKey(event) {
    const way = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[event.key];
    if (!way) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.closest("button")?.[way]?.focus();
  }

  download({ name, text }) {
    const url = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
    make("a", "", { href: url, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(url), 60_000);
  }
}
