// The page around the board. Whatever comes from the host is put into it as text, never as markup.

const settings = JSON.parse(byId("settings").textContent);
const token = location.pathname.split("/")[1];
const tr = (key, values = {}) => settings.texts[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const LOW_SECONDS = 10;

let link = null, theme = null, premove = null, thinking = null, isResigning = false, downloaded;
const board = new Board(onGesture, () => setPremove(null));

function remembered(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key);
  } catch {
    return value; // The browser allows no storage, so the seat lasts only as long as the page.
  }
}

function join(secret, name) {
  byId("welcome").hidden = true;
  byId("game").hidden = false;
  const languages = navigator.languages.slice(0, 5);
  const hello = { type: "Hello", version: settings.version, secret, token, name, languages, wants_view: true };
  link = new Link(hello, settings.silence, (message) => board.setTheme((theme = message)), refresh);
  link.start();
}

function unconfirmedMove() {
  const { table } = link.state;
  return link.actions.find((one) => one.type === "Move" && one.game === table.game && one.ply === table.moves.length);
}

function onGesture(gesture) {
  if (link.state.view.side === link.state.side) play(gesture);
  else setPremove(gesture);
}

function setPremove(gesture) {
  premove = gesture;
  refresh();
}

function play(gesture) {
  const seconds = thinking ? Math.round(performance.now() - thinking.since) / 1000 : 0;
  // The host passes over `gesture`. It lets the page show the move before the host has confirmed it.
  link.act("Move", { ply: link.state.table.moves.length, move: gesture.move, seconds, gesture });
}

// A finished game is fetched at once, so that it can be downloaded even after the host has left.
async function offerDownload(table) {
  const finished = table.outcome ? table.game : null, node = byId("download");
  if (finished === downloaded) return;
  downloaded = finished;
  Object.assign(node, { href: `/${token}/game`, download: "" });
  const answer = finished && (await fetch(node.href).catch(() => null));
  if (!answer?.ok) return;
  const href = URL.createObjectURL(await answer.blob());
  const download = answer.headers.get("Content-Disposition").split('"')[1];
  if (finished === downloaded) Object.assign(node, { href, download });
}

function refresh() {
  const state = link.state;
  byId("table").hidden = byId("download").hidden = !state;
  byId("talk").hidden = !state || state.side === null;
  if (state) {
    const ply = state.table.moves.length, isOurTurn = state.view.side === state.side;
    if (state.running !== state.side) thinking = null;
    else if (thinking?.ply !== ply) thinking = { ply, since: link.receivedAt };
    if (premove && (isOurTurn || state.table.outcome)) {
      const gesture = state.view.gestures.find((one) => one.move === premove.move);
      premove = null;
      if (gesture) return play(gesture);
    }
    showBoard(state.view);
    showPlayers();
    offerDownload(state.table);
    fill("moves", state.view.notation, (move) => [element("span", "", move), " "]);
    fill("chat", state.table.chat, ({ name, text }) => {
      const line = element("p", "", text);
      line.prepend(element("b", "", `${name}: `));
      return [line];
    });
  }
  const [text, mood, buttons] = prompt(state);
  Object.assign(byId("status"), { textContent: text, className: mood });
  fill("buttons", buttons, ({ name, act, isOff, isPrimary }) => [
    Object.assign(element("button", isPrimary ? "primary" : "", tr(name)), { onclick: act, disabled: Boolean(isOff) }),
  ]);
}

// It leaves a list alone that has not changed, so that nothing is replaced under a finger.
function fill(id, items, nodesOf) {
  const list = byId(id), contents = JSON.stringify(items);
  if (list.contents === contents) return;
  list.contents = contents;
  list.replaceChildren(...items.flatMap(nodesOf));
  list.scrollTop = list.scrollHeight;
}

function showBoard(view) {
  const scene = { pieces: view.pieces, lastMove: view.last_move, checked: view.checked, premove: [] };
  const sent = unconfirmedMove()?.gesture;
  scene.gestures = sent || link.hasGivenUp ? [] : [...view.gestures, ...view.premoves];
  if (premove) scene.premove = [premove.origin, premove.target];
  if (sent) {
    const moved = view.pieces.find((one) => same(one.square, sent.origin));
    scene.pieces = view.pieces.filter((one) => !same(one.square, sent.target) && (one !== moved || one.held > 1));
    scene.pieces.push({ square: sent.target, piece: sent.becomes ?? moved.piece });
    Object.assign(scene, { lastMove: [sent.origin, sent.target], checked: null });
  }
  board.show(scene);
}

const nameOf = (side) => link.state.table.names[side] || theme.side_names[side];

function showPlayers() {
  const { table, view, running } = link.state, near = Number(theme.is_flipped);
  const byoyomi = Number(table.control.split("b")[1] ?? 0);
  for (const [bar, side] of [[byId("near"), near], [byId("far"), 1 - near]]) {
    const [, name, overtime, clock] = bar.children;
    const isRunning = side === running && link.isConnected && !unconfirmedMove();
    const left = Math.max(0, table.clocks[side] - (isRunning ? (performance.now() - link.receivedAt) / 1000 : 0));
    const shown = left > byoyomi ? left - byoyomi : left;
    bar.classList.toggle("white", side === theme.white);
    bar.classList.toggle("to-move", side === view.side && !table.outcome);
    name.textContent = nameOf(side);
    overtime.textContent = !byoyomi ? "" : left > byoyomi ? `+ ${byoyomi} s` : tr("byoyomi");
    clock.textContent = table.clocks.length ? clockText(shown) : "";
    clock.classList.toggle("low", left < LOW_SECONDS);
  }
}

function clockText(seconds) {
  const whole = Math.floor(seconds), two = (number) => String(number).padStart(2, "0");
  const minutes = Math.floor(whole / 60), hours = Math.floor(minutes / 60);
  const tenths = seconds < LOW_SECONDS ? tr("decimal")[1] + Math.floor((seconds - whole) * 10) : "";
  return `${hours ? `${hours}:${two(minutes % 60)}` : minutes}:${two(whole % 60)}${tenths}`;
}

// Returns what to say below the board, its mood, and the buttons that go with it.
function prompt(state) {
  const refusal = link.refusal && tr(`refusal ${link.refusal.reason}`, { theirs: link.refusal.version, ours: settings.version });
  if (link.hasGivenUp) return [refusal, "problem", [{ name: "retry", act: () => location.reload() }]];
  if (!state) return [refusal || tr("connecting"), "", []];
  const { table, view, side } = state, { offer, declined } = table, away = state.present.indexOf(false);
  if (!link.isConnected) return [[view.result, refusal || (!view.result && tr("reconnecting"))].filter(Boolean).join(" "), view.result ? "news" : "problem", []];
  if (side === null) return [view.result || (away < 0 ? tr("watching") : tr("away", { name: nameOf(away) })), "", []];
  const opponent = { name: nameOf(1 - side) };
  if (offer && offer.side !== side && !link.actions.some((one) => one.offer === offer.id)) {
    const answer = (name, accepts) => ({ name, id: offer.id, isPrimary: accepts, act: () => link.act("Answer", { offer: offer.id, accepts }) });
    return [tr(`question ${offer.kind}`, opponent), "news", [answer("accept", true), answer("decline", false)]];
  }
  const pending = offer?.side === side ? tr("offered", opponent) : declined?.side === side ? tr("declined", opponent) : "";
  const offering = (name, kind, isOff) => ({ name, isOff, act: () => link.act("Offer", { kind }) });
  if (table.outcome) {
    isResigning = false;
    return [`${view.result} ${pending}`, "news", [{ ...offering("rematch", "rematch", Boolean(offer)), isPrimary: true }]];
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
  if (away >= 0) return [tr("away", opponent), "problem", buttons];
  return [pending || (isOurTurn ? tr("yourMove") : tr("theirMove", opponent)), "", buttons];
}

for (const node of document.querySelectorAll("[data-text]")) node.textContent = tr(node.dataset.text);
for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = node.ariaLabel = tr(node.dataset.hint);
for (const node of document.querySelectorAll("[data-label]")) node.ariaLabel = tr(node.dataset.label);
byId("name").value = remembered("name") ?? "";
byId("talk").onsubmit = (event) => {
  event.preventDefault();
  if (byId("line").value.trim()) link.act("Chat", { text: byId("line").value });
  byId("line").value = "";
};
// The page takes a seat only when a person asks for it, so a chat program's preview of the link takes none.
byId("welcome").onsubmit = (event) => {
  event.preventDefault();
  const secret = [...crypto.getRandomValues(new Uint32Array(4))].map((word) => word.toString(16).padStart(8, "0")).join("");
  join(remembered(token, secret), remembered("name", byId("name").value));
};
setInterval(() => link?.state && showPlayers(), 100);
if (remembered(token)) join(remembered(token), remembered("name") ?? "");
else byId("welcome").hidden = false;
