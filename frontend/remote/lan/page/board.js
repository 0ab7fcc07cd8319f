// The board knows no rule. It shows the pieces that it is given, and offers the gestures that it is given.

function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

const byId = (id) => document.getElementById(id);
const same = (one, other) => String(one) === String(other);

class Board {
  constructor(onGesture, onCancel) {
    this.onGesture = onGesture;
    this.onCancel = onCancel;
    this.places = new Map();
    this.scene = { pieces: [], lastMove: [], checked: null, gestures: [], premove: [] };
    this.selected = null;
    this.press = null;
    this.choices = [];
    byId("table").addEventListener("pointerdown", (event) => this.pointerDown(event));
    addEventListener("pointermove", (event) => this.pointerMove(event));
    addEventListener("pointerup", (event) => this.pointerUp(event));
    addEventListener("pointercancel", () => this.endDrag());
    byId("frame").addEventListener("contextmenu", (event) => event.preventDefault());
  }

  setTheme(theme) {
    const root = document.documentElement.style;
    const sizes = [["columns", theme.columns.length], ["rows", theme.rows.length], ["hands", theme.hands.length ? 2 : 0]];
    for (const [name, value] of [...theme.styles, ...sizes]) root.setProperty(`--${name}`, value);
    this.art = new Map(theme.art.map((one) => [one.piece, one]));
    this.places.clear();
    const columns = [...theme.columns.keys()], rows = [...theme.rows.keys()];
    (theme.is_flipped ? columns : rows).reverse();
    byId("board").replaceChildren(...rows.flatMap((row) => columns.map((column) => {
      const shade = !theme.is_chequered ? "light ruled" : (column + row) % 2 ? "light" : "dark";
      const place = this.addPlace([column, row], shade, theme.columns[column] + theme.rows[row]);
      if (theme.has_coordinates && column === columns[columns.length - 1]) place.append(element("span", "row", theme.rows[row]));
      if (theme.has_coordinates && row === rows[rows.length - 1]) place.append(element("span", "column", theme.columns[column]));
      return place;
    })));
    // The first side's hand is the column to the right of the board.
    const isNear = (held) => held.square[0] >= 0 !== theme.is_flipped;
    for (const [id, near] of [["near-hand", true], ["far-hand", false]]) {
      byId(id).replaceChildren(...theme.hands.filter((held) => isNear(held) === near).map((held) => {
        const place = this.addPlace(held.square, "", held.piece, held.piece);
        place.append(element("span", "held"));
        return place;
      }));
    }
  }

  addPlace(square, shade, name, handPiece = null) {
    const node = element("div", `place ${shade}`), image = element("img");
    node.dataset.square = square;
    node.dataset.name = name;
    node.append(image);
    this.places.set(String(square), { node, image, square, handPiece, shown: null });
    return node;
  }

  show(scene) {
    const pieceAt = (one) => one.pieces.find((placed) => same(placed.square, this.selected))?.piece;
    const isSamePiece = pieceAt(this.scene) === pieceAt(scene);
    this.scene = scene;
    // A piece that is held, and an open choice, outlast the opponent's move as long as they still make sense.
    if (!isSamePiece || !this.gesturesFrom(this.selected).length) this.select(null);
    if (!this.choices.every((choice) => scene.gestures.some((one) => one.move === choice.move))) this.offer([]);
    this.draw();
  }

  draw() {
    const { pieces, lastMove, checked, premove } = this.scene, targets = this.gesturesFrom(this.selected);
    for (const place of this.places.values()) {
      const isHere = (square) => same(square, place.square);
      const placed = pieces.find((one) => isHere(one.square)), target = targets.find((one) => isHere(one.target));
      const art = this.art.get(placed?.piece ?? place.handPiece);
      place.image.hidden = !art;
      if (art && art !== place.shown) Object.assign(place.image, { src: art.picture, alt: art.name });
      place.shown = art;
      if (place.handPiece) place.node.lastChild.textContent = placed?.held > 1 ? placed.held : "";
      const marks = {
        absent: place.handPiece && !placed,
        last: lastMove.some(isHere),
        checked: isHere(checked),
        premove: premove.some(isHere),
        selected: isHere(this.selected),
        dragged: isHere(this.selected) && this.press?.carried,
        target,
        captures: target?.captures,
      };
      for (const [name, isOn] of Object.entries(marks)) place.node.classList.toggle(name, Boolean(isOn));
    }
  }

  gesturesFrom(square) {
    return this.scene.gestures.filter((one) => same(one.origin, square));
  }

  placeAt(event) {
    return this.places.get(document.elementFromPoint(event.clientX, event.clientY)?.dataset.square);
  }

  select(square) {
    this.selected = square;
    this.endDrag();
  }

  endDrag() {
    this.press?.carried?.remove();
    this.press = null;
    this.draw();
  }

  tryMove(target) {
    const choices = this.gesturesFrom(this.selected).filter((one) => same(one.target, target));
    if (choices.length) this.select(null);
    if (choices.length === 1) this.onGesture(choices[0]);
    if (choices.length > 1) this.offer(choices);
    return choices.length > 0;
  }

  offer(choices) {
    this.choices = choices;
    this.isChoosing = false;
    byId("chooser").hidden = !choices.length;
    byId("chooser").replaceChildren(...choices.map((choice) => {
      const button = element("button"), art = this.art.get(choice.becomes);
      button.append(Object.assign(element("img"), { src: art.picture, alt: art.name }));
      const choose = () => {
        this.offer([]);
        this.onGesture(choice);
      };
      // A browser may send no click just after a drag, and a stray one after the tap that has opened the choice.
      button.onpointerup = () => this.isChoosing && choose();
      button.onclick = (event) => event.detail === 0 && choose(); // The keyboard's click has no count.
      return button;
    }));
  }

  pointerDown(event) {
    if (!event.isPrimary) return;
    if (this.choices.length) {
      this.isChoosing = Boolean(event.target.closest("button"));
      if (!this.isChoosing) this.offer([]);
      return;
    }
    const place = this.placeAt(event);
    if (!place || (!event.button && this.tryMove(place.square))) return;
    const wasSelected = same(place.square, this.selected);
    this.select(!event.button && this.gesturesFrom(place.square).length ? place.square : null);
    if (this.selected) this.press = { x: event.clientX, y: event.clientY, place, wasSelected, carried: null };
    else this.onCancel();
  }

  pointerMove(event) {
    const press = this.press;
    if (!press || !event.isPrimary) return;
    if (!press.carried && Math.hypot(event.clientX - press.x, event.clientY - press.y) > 8) {
      const size = press.place.node.offsetHeight * 1.3;
      press.carried = Object.assign(element("img", "carried"), { src: press.place.image.src, width: size, height: size });
      document.body.append(press.carried);
      this.draw();
    }
    if (press.carried) Object.assign(press.carried.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  }

  pointerUp(event) {
    const press = this.press, place = this.placeAt(event);
    if (!press || !event.isPrimary) return;
    if (place === press.place) this.select(press.wasSelected ? null : press.place.square);
    else if (!this.tryMove(place?.square)) this.select(null);
  }
}
