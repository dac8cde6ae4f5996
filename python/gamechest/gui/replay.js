// Answers the front end from the defences that the page holds, as `defence_page.py` packs them.
const ANSWER_PAUSE = 350;

class Replay {
  constructor(data, canLeave) {
    this.data = data;
    this.canLeave = canLeave;
    this.version = 0;
    this.begin(0);
  }

  begin(claim) {
    this.claim = this.data.claims[claim];
    this.line = [{ node: 0 }];
    this.ply = 0;
    this.extend();
  }

  node(number) {
    const { shelf } = this.data;
    const [pieces, state, text, ...rest] = this.claim.nodes[number];
    const choices = [];
    for (let at = 0; at < rest.length; at += 3) {
      choices.push({ ...shelf[rest[at]], ...shelf[rest[at + 1]], node: number + rest[at + 2] });
    }
    return { pieces, text, choices, ...shelf[state] };
  }

  // The line goes on by the longest defence, until it ends or meets itself.
  extend() {
    const seen = new Set();
    while (!seen.has(this.line.at(-1).node) && this.line.length <= this.ply + this.claim.longest) {
      const { node } = this.line.at(-1);
      const [choice] = this.node(node).choices;
      if (!choice) return;
      seen.add(node);
      this.line.push(choice);
    }
  }

  move(text) {
    const squares = text.toLowerCase().match(/[a-z]*\d+|[a-z]+$/g)?.map((name) => name.replace(/^x/, "")) ?? [];
    const fits = (route) => `${route}` === `${squares}` || `${route[0]},${route.at(-1)}` === `${squares}`;
    const { choices } = this.node(this.line[this.ply].node);
    const exact = choices.filter((choice) => choice.move === text);
    const found = exact.length ? exact : choices.filter((choice) => squares.length && choice.routes.some(fits));
    if (found.length !== 1) return found.length ? `${text} could mean more than one move` : `${text} is not among the moves here`;
    this.line.splice(++this.ply, Infinity, found[0]);
    this.extend();
    if (this.node(found[0].node).answers && this.line[this.ply + 1]) this.answerDue = performance.now() + ANSWER_PAUSE;
  }

  async handle({ do: command, value }) {
    let problem;
    if (command !== "look" || performance.now() >= this.answerDue) {
      if (this.answerDue) this.ply++;
      this.answerDue = undefined;
    }
    if (command === "move") problem = this.move(value);
    if (command === "go") this.ply = Number(value);
    if (command === "claim") this.begin(Number(value));
    if (command === "leave") dispatchEvent(new Event("gamechest-leave"));
    if (this.ply === this.line.length - 1 && this.node(this.line[this.ply].node).answers) this.extend();
    return { view: this.view(), problem };
  }

  view() {
    const { title, facts, scene, claims } = this.data;
    const here = this.line[this.ply];
    const node = this.node(here.node);
    const options = claims.map(({ name }, number) => [String(number), name]);
    const controls = [
      claims.length > 1 && { do: "claim", label: "The page plays", value: String(claims.indexOf(this.claim)), options },
      this.canLeave && { do: "leave", label: "Back to the best line" },
    ];
    const label = ({ move }, ply) => (ply ? `${ply % 2 ? `${(ply + 1) / 2}. ` : ""}${move}` : "Start");
    return {
      ...node,
      version: ++this.version,
      title,
      facts,
      scene,
      flipped: false,
      valued: true,
      at: `${this.claim.name} ${this.ply} ${here.node}`,
      last: this.ply ? here : null,
      arrow: node.answers && !this.answerDue ? node.choices[0]?.routes[0] : null,
      choices: this.answerDue ? [] : node.choices,
      heading: node.answers ? "The answer" : "Defences, longest first",
      line: this.line.map((step, ply) => ({ label: label(step, ply) })),
      ply: this.ply,
      controls: controls.filter(Boolean),
      busy: this.answerDue ? "Answering" : "",
    };
  }
}

const parent = document.getElementById("gamechest-board");
const bytes = Uint8Array.from(atob(parent.dataset.board), (letter) => letter.charCodeAt(0));
const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
const replay = new Replay(await new Response(unpacked).json(), !document.documentElement.matches(".gcb-page"));
new Board(parent, (command) => replay.handle(command), { isWholePage: true }).send("look");
