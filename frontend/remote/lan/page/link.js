// The link to the host. It connects again whenever it is dropped, and sends each action until the host confirms it.

const RETRY_MS = [250, 500, 1000, 2000];
const WORTH_ANOTHER_TRY = ["closed", "flood"];

class Link {
  constructor(hello, silenceSeconds, onTheme, onChange) {
    Object.assign(this, { hello, silenceSeconds, onTheme, onChange });
    this.state = null;
    this.receivedAt = 0;
    this.isConnected = false;
    this.refusal = null;
    this.hasGivenUp = false;
    this.actions = [];
    this.failures = 0;
    // A phone that has been locked may hold a connection which the host has long dropped.
    document.addEventListener("visibilitychange", () => {
      const isStale = performance.now() - this.heardAt > silenceSeconds * 500;
      if (!document.hidden && !this.hasGivenUp && isStale) this.start();
    });
  }

  start() {
    this.stop();
    this.hasGivenUp = false;
    this.socket = new WebSocket(`ws://${location.host}/ws`);
    this.socket.onopen = () => this.send(this.hello);
    this.socket.onmessage = (event) => this.receive(JSON.parse(event.data));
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
    this.timer = setTimeout(() => this.dropped(), this.silenceSeconds * 1000);
  }

  dropped() {
    this.stop();
    this.timer = setTimeout(() => this.start(), RETRY_MS[Math.min(this.failures++, RETRY_MS.length - 1)]);
    this.onChange();
  }

  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  act(type, fields) {
    const number = (this.actions.at(-1)?.number ?? this.state.handled) + 1;
    if (this.actions.push({ type, number, game: this.state.table.game, ...fields }) === 1) this.sendAction();
    this.onChange();
  }

  sendAction() {
    if (this.isConnected && this.actions.length) this.send(this.actions[0]);
  }

  receive(message) {
    this.expectWord();
    if (message.type === "Theme") this.onTheme(message);
    else if (message.type === "State") this.takeState(message);
    else if (message.type === "Ping" && this.isConnected) {
      this.send({ type: "Pong", revision: this.state.revision });
      this.sendAction();
    } else if (message.type === "Refusal" && message.reason !== "move") {
      this.refusal = message;
      this.hasGivenUp = !WORTH_ANOTHER_TRY.includes(message.reason);
      if (this.hasGivenUp) this.stop();
      this.onChange();
    }
  }

  takeState(state) {
    const wasConnected = this.isConnected, waiting = this.actions.length;
    if (wasConnected && state.revision <= this.state.revision) return;
    Object.assign(this, { state, receivedAt: performance.now(), isConnected: true, refusal: null, failures: 0 });
    this.actions = this.actions.filter((action) => action.number > state.handled);
    if (!wasConnected || this.actions.length < waiting) this.sendAction();
    if (state.table.outcome) this.send({ type: "Pong", revision: state.revision });
    this.onChange();
  }
}
