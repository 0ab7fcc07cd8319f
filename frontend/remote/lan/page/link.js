// The link to the host. It connects again whenever it is dropped, and sends each action until the host confirms it.

const RETRY_MS = [250, 500, 1000, 2000];
const WORTH_ANOTHER_TRY = ["closed", "flood", "garbled"];

class Link {
  constructor(linkKey, greeting, onTheme, onChange) {
    Object.assign(this, { linkKey, greeting, onTheme, onChange });
    this.state = null;
    this.receivedAt = 0;
    this.isConnected = false;
    this.refusal = null;
    this.mistake = ""; // This says why the host has refused the last move, until anything else happens.
    this.hasGivenUp = false;
    this.actions = [];
    this.failures = 0;
    // A phone that has been locked may hold a connection which the host has long dropped.
    document.addEventListener("visibilitychange", () => {
      const isStale = performance.now() - this.heardAt > settings.silence * 500;
      if (!document.hidden && !this.hasGivenUp && isStale) this.start();
    });
  }

  start() {
    this.stop();
    this.hasGivenUp = false;
    this.socket = new WebSocket(`ws://${location.host}/ws`);
    this.socket.binaryType = "arraybuffer";
    this.channel = new Channel(this.linkKey);
    this.socket.onopen = () => this.socket.send(JSON.stringify(this.channel.hello(settings.version)));
    this.socket.onmessage = ({ data }) => (this.channel.key ? this.receiveSealed(data) : this.receiveInClear(JSON.parse(data)));
    this.socket.onclose = () => this.dropped();
    this.expectWord();
    this.onChange();
  }

  stop() {
    clearTimeout(this.timer);
    this.isConnected = false;
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = null;
  }

  expectWord() {
    this.heardAt = performance.now();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.dropped(), settings.silence * 1000);
  }

  dropped() {
    this.stop();
    this.timer = setTimeout(() => this.start(), RETRY_MS[Math.min(this.failures++, RETRY_MS.length - 1)]);
    this.onChange();
  }

  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN && this.channel.key) this.socket.send(this.channel.seal(message));
  }

  greet(asksForSeat = false) {
    this.send(this.greeting(asksForSeat));
  }

  act(type, fields) {
    const number = (this.actions[this.actions.length - 1]?.number ?? this.state.handled) + 1;
    this.mistake = "";
    if (this.actions.push({ type, number, game: this.state.table.game, ...fields }) === 1) this.sendAction();
    this.onChange();
  }

  sendAction() {
    if (this.isConnected && this.actions.length) this.send(this.actions[0]);
  }

  // Until the handshake is done, nothing is believed but a refusal.
  receiveInClear(message) {
    if (message.type === "Refusal") this.receive(message);
    else if (message.type !== "Keys") return;
    else if (this.channel.takeKeys(message)) this.greet();
    else this.receive({ type: "Refusal", reason: "invitation" });
  }

  receiveSealed(data) {
    const message = data instanceof ArrayBuffer && this.channel.open(data);
    if (message) this.receive(message);
    else this.dropped();
  }

  receive(message) {
    this.expectWord();
    if (message.type === "Theme") this.onTheme(message);
    else if (message.type === "State") this.takeState(message);
    else if (message.type === "Ping" && this.isConnected) {
      this.send({ type: "Pong", revision: this.state.revision });
      this.sendAction();
    } else if (message.type === "Refusal" && message.reason === "move") {
      this.mistake = message.detail || tr("refusal move");
    } else if (message.type === "Refusal") {
      this.refusal = message;
      this.hasGivenUp = !WORTH_ANOTHER_TRY.includes(message.reason);
      if (this.hasGivenUp) this.stop();
      this.onChange();
    }
  }

  takeState(state) {
    const wasConnected = this.isConnected, waiting = this.actions.length;
    if (wasConnected && state.revision <= this.state.revision) return;
    const progress = (one) => JSON.stringify([one?.table.moves.length, one?.table.notice]);
    if (progress(state) !== progress(this.state)) this.mistake = "";
    Object.assign(this, { state, receivedAt: performance.now(), isConnected: true, refusal: null, failures: 0 });
    this.actions = this.actions.filter((action) => action.number > state.handled);
    if (!wasConnected || this.actions.length < waiting) this.sendAction();
    if (state.table.outcome) this.send({ type: "Pong", revision: state.revision });
    this.onChange();
  }
}
