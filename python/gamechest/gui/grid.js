// The squares. Moves come as routes of squares, so the only rule here is to follow one.
const SVG = "http://www.w3.org/2000/svg";

function make(tag, name, attributes = {}, ...children) {
  const element = document.createElement(tag);
  if (name) element.className = `gcb-${name}`;
  set(element, attributes);
  element.append(...children);
  return element;
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
  return element;
}

// A screen reader repeats a live region whenever it is written, even with the same words.
function write(element, text) {
  if (element.textContent !== (text ?? "")) element.textContent = text ?? "";
}

const startsWith = (route, squares) => squares.every((name, at) => route[at] === name);

class Grid {
  // `listener` has play(move), put(square), say(text) and picked().
  constructor(listener) {
    this.listener = listener;
    this.cells = new Map();
    this.picked = [];
    this.table = make("div", "grid", { role: "grid", "aria-label": "Board" });
    this.arrows = set(document.createElementNS(SVG, "svg"), { class: "gcb-arrows", "aria-hidden": true });
    this.element = make("div", "frame", {}, this.table, this.arrows);
    this.table.addEventListener("keydown", (event) => this.onKey(event));
    this.table.addEventListener("pointerdown", (event) => this.onPointerDown(event));
    this.table.addEventListener("click", (event) => {
      const name = this.squareOf(event.target);
      if (name && !this.isHandled) this.choose(name);
      this.isHandled = false;
    });
  }

  show(view, flipped) {
    const before = this.view;
    const plan = JSON.stringify([view.scene, flipped]);
    const isSameBoard = plan === this.plan;
    this.view = view;
    if (!isSameBoard) this.lay(view.scene, flipped);
    this.plan = plan;
    const hasMoved = before?.at !== view.at;
    if (hasMoved || !this.routes().length) this.picked = [];
    this.draw();
    if (isSameBoard && hasMoved && view.ply === before.ply + 1 && !this.wasCarried) this.slide(view.last);
    if (hasMoved) this.wasCarried = false;
  }

  lay(scene, flipped) {
    const hadFocus = this.table.matches(":focus-within");
    const rows = Array.from({ length: scene.rows }, () => []);
    this.cells.clear();
    scene.squares.forEach(([name, x, y], index) => {
      const [column, row] = flipped ? [scene.columns - 1 - x, scene.rows - 1 - y] : [x, y];
      const piece = make("img", "piece", { alt: "", draggable: false });
      const badge = make("span", "badge", { "aria-hidden": true });
      const label = make("span", "name", { "aria-hidden": true }, name);
      const element = make("div", "square", { role: "gridcell", "data-square": name, tabindex: -1 }, label, piece, badge);
      element.style.gridColumn = column + 1;
      const cell = { name, index, column, row, element, piece, badge };
      this.cells.set(name, cell);
      rows[row].push(cell);
    });
    this.rows = rows.map((row) => row.sort((a, b) => a.column - b.column));
    this.table.replaceChildren(...rows.map((row) => make("div", "row", { role: "row" }, ...row.map((cell) => cell.element))));
    this.element.classList.toggle("gcb-chequered", scene.squares.length < scene.columns * scene.rows);
    this.element.style.setProperty("--columns", scene.columns);
    this.element.style.setProperty("--rows", scene.rows);
    set(this.arrows, { viewBox: `0 0 ${scene.columns} ${scene.rows}` });
    this.rest(this.cells.get(this.cursor?.name) ?? rows.at(-1)[0], hadFocus);
  }

  // Every way to go on from the squares that are picked.
  routes(picked = this.picked) {
    return (this.view.choices ?? []).flatMap((choice) =>
      choice.routes.filter((route) => route.length && startsWith(route, picked)).map((route) => ({ choice, route })),
    );
  }

  draw() {
    const { view, picked } = this;
    const routes = this.routes();
    const carried = picked.length > 1 ? view.pieces[this.cells.get(picked[0]).index] : null;
    for (const { name, index, element, piece, badge } of this.cells.values()) {
      let letter = view.pieces[index];
      if (carried && name === picked[0]) letter = ".";
      if (carried && name === picked.at(-1)) letter = carried;
      const figure = view.scene.figures[letter];
      const onward = routes.filter(({ route }) => route[picked.length] === name);
      const ending = routes.filter(({ route }) => route.at(-1) === name && (picked.length || route.length === 1));
      // The choices come best first, so a piece shows the value of its best move.
      const valued = (onward[0] ?? ending[0])?.choice;
      const role = picked.length ? (onward.length ? "next" : ending.length ? "end" : null) : onward[0]?.route.length > 1 ? "movable" : null;
      const words = [name, figure?.name ?? "empty", { next: "can go here", end: "can end here", movable: "can move" }[role]];
      if (valued?.badge) words.push(`${valued.value}, ${valued.trust}`);
      set(element, {
        "aria-label": words.filter(Boolean).join(", "),
        "aria-selected": picked.includes(name),
        "data-role": role,
        "data-live": view.editing || onward.length || ending.length ? "" : null,
        "data-last": view.last?.routes[0].includes(name) ? "" : null,
        "data-taken": view.last?.captured.includes(name) && !figure ? "" : null,
      });
      set(piece, { src: figure?.image, hidden: figure ? null : "" });
      write(set(badge, { "data-tone": valued?.tone }), valued?.badge);
    }
    this.drawArrow(picked.length ? null : (this.preview ?? view.arrow));
  }

  drawArrow(route) {
    const points = (route ?? []).map((name) => this.cells.get(name)).map(({ column, row }) => [column + 0.5, row + 0.5]);
    const shape = (tag, attributes) => set(document.createElementNS(SVG, tag), attributes);
    if (points.length < 2) {
      return this.arrows.replaceChildren(...points.map(([x, y]) => shape("rect", { x: x - 0.43, y: y - 0.43, width: 0.86, height: 0.86, rx: 0.1 })));
    }
    const [[x0, y0], [x, y]] = points.slice(-2);
    const length = Math.hypot(x - x0, y - y0);
    const at = (back, aside) => [x - ((x - x0) * back + (y - y0) * aside) / length, y - ((y - y0) * back - (x - x0) * aside) / length];
    this.arrows.replaceChildren(
      shape("polyline", { points: [...points.slice(0, -1), at(0.42, 0)].join(" ") }),
      shape("polygon", { points: [at(0.05, 0), at(0.45, 0.24), at(0.45, -0.24)].join(" ") }),
    );
  }

  point(route) {
    this.preview = route;
    this.draw();
  }

  slide(last) {
    const route = (last?.routes[0] ?? []).map((name) => this.cells.get(name));
    if (route.length < 2 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const end = route.at(-1);
    const frames = route.map(({ column, row }) => ({ translate: `${100 * (column - end.column)}% ${100 * (row - end.row)}%`, zIndex: 3 }));
    end.piece.animate(frames, { duration: 150 * (route.length - 1), easing: "ease-out" });
  }

  // A square is the next on a route, or the end of just one, or else the start of another.
  choose(name, isCarried = false) {
    if (this.view.editing) return this.listener.put(name);
    const { picked } = this;
    let routes = this.routes([...picked, name]);
    let whole = routes.find(({ route }) => route.length === picked.length + 1);
    if (!routes.length && picked.at(-1) !== name && picked.length) {
      const ending = this.routes().filter(({ route }) => route.at(-1) === name);
      if (new Set(ending.map(({ choice }) => choice)).size > 1) {
        return this.listener.say(`More than one route ends on ${name}: choose each square in turn.`, true);
      }
      whole = ending[0];
    }
    if (whole) {
      this.wasCarried = isCarried || picked.length > 1;
      return this.listener.play(whole.choice.move);
    }
    if (routes.length) return this.pick([...picked, name]);
    if (picked.at(-1) === name) return this.pick([]);
    routes = this.routes([name]);
    this.pick(routes.length ? [name] : []);
    const starts = new Set(this.routes([]).filter(({ route }) => route.length > 1).map(({ route }) => route[0]));
    if (!routes.length && starts.size) {
      this.listener.say(`No move ${picked.length ? "goes to" : "starts on"} ${name}. Moves start on ${[...starts].join(", ")}.`, true);
    }
  }

  pick(squares) {
    this.picked = squares;
    this.draw();
    this.listener.picked();
    const next = [...new Set(this.routes().map(({ route }) => route[squares.length]))];
    const where = next.length > 8 ? `${next.length} squares` : next.join(" or ");
    this.listener.say(squares.length ? `On ${squares.at(-1)}. Go to ${where}.` : "No piece is picked.");
  }

  squareOf(element) {
    return this.table.contains(element) ? element.closest("[data-square]")?.dataset.square : undefined;
  }

  // Tab comes to one square, and the arrow keys lead to the rest.
  rest(cell, takesFocus) {
    if (this.cursor) this.cursor.element.tabIndex = -1;
    this.cursor = cell;
    cell.element.tabIndex = 0;
    if (takesFocus) cell.element.focus({ preventScroll: true });
  }

  onKey(event) {
    const cell = this.cells.get(this.squareOf(event.target));
    if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
    const row = this.rows[cell.row];
    const place = row.indexOf(cell);
    const go = (to) => this.rest(to ?? cell, true);
    const action = {
      ArrowLeft: () => go(row[place - 1]),
      ArrowRight: () => go(row[place + 1]),
      ArrowUp: () => go(this.rows[cell.row - 1]?.[place]),
      ArrowDown: () => go(this.rows[cell.row + 1]?.[place]),
      Home: () => go(row[0]),
      End: () => go(row.at(-1)),
      Enter: () => this.choose(cell.name),
      " ": () => this.choose(cell.name),
      Escape: this.picked.length && (() => this.pick([])),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  // A piece can be dragged. If the pointer stays where it is, the click does the choosing.
  onPointerDown(down) {
    const cell = this.cells.get(this.squareOf(down.target));
    this.isHandled = false;
    if (!cell || down.button) return;
    this.rest(cell, false);
    const isHeld = this.picked.at(-1) === cell.name;
    if (!isHeld && !this.routes([cell.name]).some(({ route }) => route.length > 1)) return;
    const drag = new AbortController();
    const listen = (type, handler) => addEventListener(type, handler, { signal: drag.signal });
    const putDown = () => {
      drag.abort();
      cell.piece.style.translate = cell.piece.style.zIndex = "";
    };
    let isDragging = false;
    listen("pointermove", ({ clientX, clientY }) => {
      const [dx, dy] = [clientX - down.clientX, clientY - down.clientY];
      if (!isDragging && Math.hypot(dx, dy) < 8) return;
      if (!isDragging && !isHeld) this.pick([cell.name]);
      isDragging = true;
      Object.assign(cell.piece.style, { translate: `${dx}px ${dy}px`, zIndex: 3 });
    });
    listen("pointercancel", putDown);
    listen("pointerup", ({ clientX, clientY }) => {
      putDown();
      this.isHandled = isDragging;
      if (!isDragging) return;
      const name = this.squareOf(this.table.getRootNode().elementFromPoint(clientX, clientY));
      if (name && name !== cell.name) this.choose(name, true);
    });
  }
}
