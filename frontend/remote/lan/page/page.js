// The page around the board. Whatever comes from the host is put into it as text, never as markup.

const settings = JSON.parse(byId("settings").textContent);
const linkKey = location.hash.match(/^#([a-z\d]{43})(?![a-z\d])/i)?.[1];
const tr = (key, values = {}) => settings.texts[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const SETTLING_MS = 500;

let link = null, theme = null, premove = null, thinking = null, isResigning = false, typed = "", settling;
const memory = new Memory(linkKey ?? "");
const board = new Board(onGesture, () => setPremove(null));
const chat = new Chat(settings.longestLine, (text) => link.act("Chat", { text }));

function join(name) {
  byId("welcome").hidden = true;
  byId("game").hidden = false;
  const greeting = { type: "Join", secret: memory.kept.secret, name, languages: navigator.languages.slice(0, 5), wants_view: true };
  // A watcher who comes back gets a free seat only by asking for it.
  link = new Link(linkKey, (asksForSeat) => ({ ...greeting, wants_seat: asksForSeat || !memory.kept.isWatcher }), takeTheme, refresh);
  link.start();
}

function takeTheme(message) {
  board.setTheme((theme = message));
  byId("move").placeholder = theme.move_prompt;
  byId("move").setAttribute("aria-label", theme.move_prompt);
}

function unconfirmedMove() {
  const { table } = link.state;
  return link.actions.find((one) => one.type === "Move" && one.game === table.game && one.ply === table.moves.length);
}

// Names the game and its first moves, so that two positions can be told apart even after a take-back.
const lineOf = (table, plies) => `${table.game} ${table.moves.slice(0, plies).map((one) => one.move)}`;

function onGesture(gesture) {
  const { table, view, side } = link.state;
  // The host passes over `gesture`. It lets the page show the move before the host has confirmed it.
  if (view.side === side) play({ move: gesture.move, gesture });
  else setPremove({ gesture, ply: table.moves.length, line: lineOf(table) });
}

function setPremove(wanted) {
  premove = wanted;
  refresh();
}

function play(fields) {
  const seconds = thinking ? Math.round(performance.now() - thinking.since) / 1000 : 0;
  link.act("Move", { ply: link.state.table.moves.length, seconds, ...fields });
}

// Returns the premove's gesture if the opponent has now moved. A take-back or the game's end cancels the premove.
function duePremove({ table, view }) {
  if (!premove || (lineOf(table) === premove.line && !table.outcome)) return null;
  const { gesture, ply, line } = premove;
  premove = null;
  return table.moves.length === ply + 1 && lineOf(table, ply) === line && view.gestures.find((one) => one.move === gesture.move);
}

function refresh() {
  const state = link.state;
  byId("table").hidden = !state;
  byId("talk").hidden = !state || state.side === null;
  byId("entry").hidden = byId("talk").hidden || Boolean(state.table.outcome);
  if (state) {
    const ply = state.table.moves.length;
    if (state.side === null || state.running !== state.side || !link.isConnected) thinking = null;
    else if (thinking?.ply !== ply) thinking = { ply, since: link.receivedAt };
    const gesture = duePremove(state);
    if (gesture) return play({ move: gesture.move, gesture });
    memory.follow(state);
    showBoard(state.view);
    showPlayers();
    fill("moves", state.view.notation, (move) => [element("span", "", move), " "]);
    chat.show(state.table.chat);
  }
  if (link.mistake && typed) Object.assign(byId("move"), { value: typed }).select();
  if (link.mistake) typed = "";
  showDownloads(state);
  const [text, mood, buttons] = prompt(state);
  Object.assign(byId("status"), { textContent: text, className: mood });
  showButtons(buttons);
  chat.noticeReading();
}

// It leaves a list alone that has not changed, so that nothing is replaced under a finger. Returns whether it has.
function fill(id, items, nodesOf) {
  const list = byId(id), contents = JSON.stringify(items);
  if (list.contents === contents) return false;
  list.contents = contents;
  list.replaceChildren(...items.flatMap(nodesOf));
  list.scrollTop = list.scrollHeight;
  return true;
}

// Buttons that have just taken the place of others ignore taps for a moment, since those were meant for the others.
function showButtons(buttons) {
  const row = byId("buttons"), before = row.textContent;
  fill("buttons", buttons, ({ name, act, isOff, isPrimary }) => [
    Object.assign(element("button", isPrimary ? "primary" : "", tr(name)), { onclick: act, disabled: Boolean(isOff) }),
  ]);
  if (row.textContent === before) return;
  row.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => row.classList.remove("settling"), SETTLING_MS);
}

// The files have come with the states, so they can be downloaded after a rematch, and after the host has left.
function showDownloads(state) {
  const current = state?.table.game, files = { ...memory.kept.files, ...(state && { [current]: state.view.file }) };
  const old = [...byId("downloads").children];
  const isNew = fill("downloads", Object.entries(files).reverse(), ([number, { name, text }]) => {
    const isCurrent = Number(number) === current;
    return [Object.assign(element("a", "", tr(isCurrent ? "download" : "downloadEarlier", { number })), {
      id: isCurrent ? "download" : `download-${number}`,
      href: URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })),
      download: number > 1 ? name.replace(/\.\w+$/, `-${number}$&`) : name,
    })];
  });
  // Safari asks before it downloads, so an address must outlive its link for a while.
  if (isNew) setTimeout(() => old.forEach((one) => URL.revokeObjectURL(one.href)), 60000);
}

function showBoard(view) {
  const scene = { pieces: view.pieces, lastMove: view.last_move, checked: view.checked, premove: [] };
  const sent = unconfirmedMove()?.gesture;
  scene.gestures = unconfirmedMove() || link.hasGivenUp ? [] : [...view.gestures, ...view.premoves];
  if (premove) scene.premove = [premove.gesture.origin, premove.gesture.target];
  if (sent) {
    const moved = view.pieces.find((one) => same(one.square, sent.origin));
    scene.pieces = view.pieces.filter((one) => !same(one.square, sent.target) && (one !== moved || one.held > 1));
    scene.pieces.push({ square: sent.target, piece: sent.becomes ?? moved.piece });
    Object.assign(scene, { lastMove: [sent.origin, sent.target], checked: null });
  }
  board.show(scene);
}

// Returns what to say below the board, its mood, and the buttons that go with it.
function prompt(state) {
  const refusal = link.refusal && tr(`refusal ${link.refusal.reason}`, { theirs: link.refusal.version, ours: settings.version });
  if (link.hasGivenUp) return [refusal, "problem", [{ name: "retry", act: () => location.reload() }]];
  if (!state) return [refusal || tr("connecting"), "", []];
  const { table, view, side } = state, { offer, notice } = table, away = state.present.indexOf(false);
  const lines = (...texts) => texts.filter(Boolean).join("\n");
  if (!link.isConnected) return [lines(view.result, refusal || (!view.result && tr("reconnecting"))), view.result ? "news" : "problem", []];
  if (state.may_sit) return [lines(view.result, tr("seatFree")), "news", [{ name: "sit", isPrimary: true, act: () => link.greet(true) }]];
  if (side === null) return [view.result || (away < 0 ? tr("watching") : tr("away", { name: nameOf(away) })), "", []];
  const opponent = { name: nameOf(1 - side) };
  if (offer && offer.side !== side && !link.actions.some((one) => one.offer === offer.id)) {
    const answer = (name, accepts) => ({ name, id: offer.id, isPrimary: accepts, act: () => link.act("Answer", { offer: offer.id, accepts }) });
    return [tr(`question ${offer.kind}`, opponent), "news", [answer("accept", true), answer("decline", false)]];
  }
  const news = offer?.side === side ? tr("offered", opponent) : notice && notice.side !== 1 - side && tr(`news ${notice.news}`, opponent);
  const offering = (name, kind, isOff) => ({ name, isOff, act: () => link.act("Offer", { kind }) });
  if (table.outcome) {
    isResigning = false;
    return [lines(view.result, news), "news", [{ ...offering("rematch", "rematch", Boolean(offer)), isPrimary: true }]];
  }
  const resigning = (name, wanted, confirms) => ({ name, act: () => {
    isResigning = wanted;
    if (confirms) link.act("Resign");
    refresh();
  } });
  if (isResigning) return [tr("reallyResign"), "news", [resigning("resign", false, true), resigning("cancel", false)]];
  const isOurTurn = view.side === side, declare = { name: "declare", act: () => link.act("Declare", { ply: link.state.table.moves.length }) };
  const buttons = [
    offering("takeBack", "take-back", table.moves.length <= Number(isOurTurn)),
    view.may_declare ? declare : offering("draw", "draw"),
    resigning("resign", true),
  ];
  if (link.mistake) return [link.mistake, "problem", buttons];
  if (away >= 0) return [tr("away", opponent), "problem", buttons];
  return [isOurTurn ? lines(news, tr("yourMove")) : news || tr("theirMove", opponent), news && !offer ? "news" : "", buttons];
}

for (const node of document.querySelectorAll("[data-text]")) node.textContent = tr(node.dataset.text);
for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = node.ariaLabel = tr(node.dataset.hint);
for (const node of document.querySelectorAll("[data-label]")) node.ariaLabel = tr(node.dataset.label);
byId("name").value = memory.name;
limitLength(byId("name"), settings.longestName);
byId("entry").onsubmit = (event) => {
  event.preventDefault();
  if (!byId("move").value.trim() || unconfirmedMove()) return;
  [typed, byId("move").value] = [byId("move").value, ""];
  play({ move: typed, is_typed: true });
};
// As in the window, a move can be typed wherever the focus is.
addEventListener("keydown", (event) => {
  const isPlain = /^[\p{L}\d+]$/u.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
  if (isPlain && !(event.target instanceof HTMLInputElement)) byId("move").focus();
});
// The page takes a seat only when a person asks for it, so a chat program's preview of the link takes none.
byId("welcome").onsubmit = (event) => {
  event.preventDefault();
  memory.keep({ secret: toHex(randomBytes(16)) });
  join((memory.name = byId("name").value));
};
// The link to the next game on the same port differs only in its fragment, for which a browser loads nothing.
addEventListener("hashchange", () => location.reload());
setInterval(() => link?.state && showPlayers(), 100);
if (!linkKey) byId("welcome").replaceChildren(byId("welcome").firstElementChild, element("p", "", tr("cutLink")));
if (linkKey && memory.kept.secret) join(memory.name);
else byId("welcome").hidden = false;
