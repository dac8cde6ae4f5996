// The module of `gamechest.board`, in the form that anywidget loads.
// A message can be lost while the notebook reconnects, and must not hold up the rest for ever.
const LONGEST_WAIT = 20_000;

function render({ model, el }) {
  const waiting = new Map();
  const ask = (command) =>
    new Promise((resolve) => {
      const id = Math.random().toString(36);
      waiting.set(id, resolve);
      setTimeout(hear, LONGEST_WAIT, { id, reply: { problem: "the kernel has not answered" } });
      model.send({ id, command });
    });
  const hear = ({ id, reply }) => {
    waiting.get(id)?.(reply);
    waiting.delete(id);
  };
  const board = new Board(el, ask);
  const follow = () => board.show(model.get("_view"));
  model.on("msg:custom", hear);
  model.on("change:_view", follow);
  follow();
  return () => {
    model.off("msg:custom", hear);
    model.off("change:_view", follow);
    board.close();
  };
}

export default { render };
