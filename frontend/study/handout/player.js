// This steps through a handout's games and judges the answers to its exercises. web_moves.py describes the data.
"use strict";
(() => {
  const { texts, boards, starts, asked, moves } = JSON.parse(document.getElementById("moves").textContent);
  const REPLY_MS = 450;
  const parentOf = (move) => moves[move][0];
  const mainMoves = new Map();
  moves.forEach(([parent], move) => mainMoves.has(parent) || mainMoves.set(parent, move));

  function make(name, attributes = {}, ...children) {
    const isDrawing = ["svg", "g", "use", "rect", "circle", "text", "path"].includes(name);
    const element = document.createElementNS(`http://www.w3.org/${isDrawing ? "2000/svg" : "1999/xhtml"}`, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.append(...children);
    return element;
  }

  function button(content, onClick, attributes = {}) {
    const element = make("button", { type: "button", ...attributes }, content);
    element.addEventListener("click", onClick);
    return element;
  }

  /** Returns the positions from a game's start up to this one. */
  function pathTo(move) {
    const path = [];
    for (; move >= 0; move = parentOf(move)) path.push(move);
    return path.reverse();
  }

  function endOf(move) {
    while (mainMoves.has(move)) move = mainMoves.get(move);
    return move;
  }

  /** Draws a position into an SVG element. `marks` has the places to colour, and the targets of a piece that is held. */
  function draw(svg, move, marks = {}) {
    const path = pathTo(move);
    const [number, firstSide] = starts[path[0]];
    const { size, square, empty, turns, places } = boards[number];
    const [, , origin, target, arrows] = moves[move];
    const pieces = new Map();
    for (const step of path) {
      for (const [place, ...piece] of moves[step][1]) piece.length ? pieces.set(place, piece) : pieces.delete(place);
    }
    const group = make("g", {}, make("use", { href: `#${empty}` }));
    const fill = (place, kind) => {
      const [, x, y] = places[place];
      group.append(make("rect", { class: kind, x, y, width: square, height: square }));
    };
    for (const [kind, filled] of Object.entries({ played: [origin, target], ...marks.filled })) {
      for (const place of filled) if (place >= 0) fill(place, kind);
    }
    for (const [place, [picture, count]] of pieces) {
      const [name, x, y] = places[place];
      group.append(make("use", { href: `#${picture}`, x, y, "data-on": name }));
      if (!count) continue;
      const [cx, cy] = [x + 0.8 * square, y + 0.8 * square];
      group.append(make("circle", { class: "count", cx, cy, r: square / 5 }), make("text", { x: cx, y: cy }, count));
    }
    for (const picture of [turns[(firstSide + path.length - 1) % 2], !marks.hidesArrows && arrows]) {
      if (picture) group.append(make("use", { href: `#${picture}` }));
    }
    for (const place of marks.targets ?? []) {
      const [, x, y] = places[place];
      group.append(make("circle", { class: "target", cx: x + square / 2, cy: y + square / 2, r: square / 7 }));
    }
    svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    svg.querySelector(":scope > g").replaceWith(group);
  }

  function markInText(move) {
    document.querySelector(".current")?.classList.remove("current");
    const link = document.querySelector(`[data-move="${move}"]`);
    link?.classList.add("current");
    return link;
  }

  /** The one board on which all games are shown. It lies below the text on a phone, and beside it on a wide screen. */
  class Dock {
    constructor() {
      const icon = (d) => make("svg", { viewBox: "0 0 12 12" }, make("path", { d, fill: "none", stroke: "currentColor", "stroke-width": 1.6 }));
      const control = (name, shape, act) => button(icon(shape), act, { "aria-label": texts[name], title: texts[name] });
      this.steps = {
        Home: control("first", "M9 2 5 6l4 4M3 2v8", () => this.show(pathTo(this.move)[0])),
        ArrowLeft: control("back", "M8 2 4 6l4 4", () => this.show(parentOf(this.move))),
        ArrowRight: control("next", "M4 2l4 4-4 4", () => this.show(mainMoves.get(this.move))),
        End: control("last", "M3 2l4 4-4 4M9 2v8", () => this.show(endOf(this.move))),
        Escape: control("close", "M2 2l8 8M10 2l-8 8", () => this.setOpen(false)),
      };
      this.svg = make("svg", { role: "img" }, make("g"));
      const bar = make("nav", {}, ...Object.values(this.steps));
      this.element = make("aside", { class: "dock", hidden: "", "aria-label": texts.board }, this.svg, bar);
      document.body.append(this.element);
      document.addEventListener("keydown", (event) => {
        if (this.element.hidden || event.altKey || event.ctrlKey || event.metaKey || !this.steps[event.key]) return;
        event.preventDefault();
        this.steps[event.key].click();
      });
    }

    setOpen(isOpen) {
      this.element.hidden = !isOpen;
      document.documentElement.classList.toggle("docked", isOpen);
    }

    show(move) {
      this.move = move;
      this.setOpen(true);
      draw(this.svg, move);
      this.steps.Home.disabled = this.steps.ArrowLeft.disabled = parentOf(move) < 0;
      this.steps.End.disabled = this.steps.ArrowRight.disabled = !mainMoves.has(move);
      const link = markInText(move);
      this.svg.setAttribute("aria-label", link?.textContent ?? texts.board);
      link?.scrollIntoView({ block: "nearest" });
    }
  }

  /** An exercise is solved on its own diagram, by two taps or by dragging with a mouse. */
  class Exercise {
    constructor(section, onSolved) {
      Object.assign(this, { section, onSolved, start: Number(section.dataset.exercise), held: -1 });
      this.move = this.start;
      this.board = boards[starts[this.start][0]];
      this.svg = section.querySelector("figure > svg");
      this.status = make("p", { role: "status" });
      this.offers = make("span");
      this.bar = make("div", { class: "answer" }, this.status, this.offers);
      section.querySelector("figure").after(this.bar);
      this.say("begin");
      this.svg.addEventListener("pointerdown", (event) => {
        this.hasMouse = event.pointerType === "mouse";
        if (!this.hasMouse || event.button) return;
        event.preventDefault();
        this.touch(this.placeAt(event));
      });
      this.svg.addEventListener("pointerup", (event) => {
        const place = this.placeAt(event);
        if (!this.hasMouse || (this.held >= 0 && place !== this.held)) this.touch(place);
      });
    }

    placeAt({ clientX, clientY }) {
      const point = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
      const covers = (from, at) => at >= from && at < from + this.board.square;
      return this.board.places.findIndex(([, x, y]) => covers(x, point.x) && covers(y, point.y));
    }

    say(state, ...offers) {
      this.bar.dataset.state = state;
      this.status.textContent = texts[state];
      this.offers.replaceChildren(...offers);
      if (state !== "begin" && state !== "shown") this.bar.scrollIntoView({ block: "nearest" });
    }

    show(move, marks = {}) {
      clearTimeout(this.reply);
      this.move = move;
      this.held = marks.filled?.held?.[0] ?? -1;
      draw(this.svg, move, { hidesArrows: true, ...marks });
    }

    againButton() {
      return button(texts.again, () => {
        this.show(this.start);
        this.say("begin");
      });
    }

    /** Shows a move of the written solution. */
    explain(move) {
      this.show(move, { hidesArrows: false });
      this.say("shown", this.againButton());
      markInText(move);
      this.svg.scrollIntoView({ block: "nearest" });
    }

    touch(place) {
      const legal = asked[this.move];
      if (!legal) return;
      const fitting = legal.filter(([origin, target]) => origin === this.held && target === place);
      const targets = legal.filter(([origin]) => origin === place && place !== this.held).map(([, target]) => target);
      if (this.bar.dataset.state === "choose") this.say("begin");
      if (fitting.length === 1) return this.play(fitting[0]);
      if (!fitting.length) return this.show(this.move, targets.length ? { filled: { held: [place] }, targets } : {});
      const box = `0 0 ${this.board.square} ${this.board.square}`;
      const choice = (one) => {
        const picture = make("svg", { viewBox: box }, make("use", { href: `#${one[2]}` }));
        return button(picture, () => this.play(one), { class: "piece", "aria-label": texts.choose });
      };
      this.show(this.move, { filled: { played: [this.held, place] } });
      this.say("choose", ...fitting.map(choice));
    }

    play([origin, target, , reached]) {
      if (!reached) {
        this.show(this.move, { filled: { refused: [origin, target] } });
        return this.say("wrong");
      }
      this.show(reached);
      const reply = mainMoves.get(reached);
      if (asked[reply]) {
        this.say("right");
        this.reply = setTimeout(() => this.show(reply), REPLY_MS);
      } else {
        this.say("solved", this.againButton());
        this.section.querySelector("details").open = true;
        this.onSolved(this);
      }
    }
  }

  const dock = new Dock();
  const games = [...document.querySelectorAll("[data-game]")];
  for (const header of games) header.append(button(texts.open, () => dock.show(Number(header.dataset.game))));
  if (games.length && matchMedia("(min-aspect-ratio: 5/4)").matches) dock.show(Number(games[0].dataset.game));

  const [solved, score, exercises] = [new Set(), make("p"), new Map()];
  const tell = () => (score.textContent = texts.score.replace("{count}", solved.size).replace("{total}", exercises.size));
  for (const section of document.querySelectorAll("[data-exercise]")) {
    exercises.set(section, new Exercise(section, (one) => solved.add(one) && tell()));
  }
  if (exercises.size) {
    document.querySelector("header").append(score);
    tell();
  }

  document.addEventListener("click", ({ target }) => {
    const link = target.closest("[data-move]");
    if (!link) return;
    const [move, exercise] = [Number(link.dataset.move), exercises.get(link.closest("[data-exercise]"))];
    exercise ? exercise.explain(move) : dock.show(move);
  });
  document.documentElement.classList.add("live");
})();
