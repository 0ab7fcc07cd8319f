// The two bars with each player's name and clock.

const LOW_SECONDS = 10;
const withDecimalSign = (number) => String(number).replace(".", tr("decimal")[1]);
const nameOf = (side) => link.state.table.names[side] || theme.side_names[side];

function showPlayers() {
  const { table, view, running } = link.state, near = Number(theme.is_flipped);
  const byoyomi = Number(table.control.split("b")[1] ?? 0);
  for (const [bar, side] of [[byId("near"), near], [byId("far"), 1 - near]]) {
    const isRunning = side === running && link.isConnected && !unconfirmedMove();
    const left = Math.max(0, table.clocks[side] - (isRunning ? (performance.now() - link.receivedAt) / 1000 : 0));
    const overtime = left > byoyomi ? tr("thenByoyomi", { seconds: withDecimalSign(byoyomi) }) : tr("byoyomi");
    bar.classList.toggle("white", side === theme.white);
    bar.classList.toggle("to-move", side === view.side && !table.outcome);
    bar.querySelector("b").textContent = nameOf(side);
    bar.querySelector("small").textContent = byoyomi ? overtime : "";
    bar.querySelector("time").textContent = table.clocks.length ? clockText(left > byoyomi ? left - byoyomi : left) : "";
    bar.querySelector("time").classList.toggle("low", left < LOW_SECONDS);
  }
}

function clockText(seconds) {
  const whole = Math.floor(seconds), two = (number) => String(number).padStart(2, "0");
  const minutes = Math.floor(whole / 60), hours = Math.floor(minutes / 60);
  const tenths = seconds < LOW_SECONDS ? withDecimalSign(`.${Math.floor((seconds - whole) * 10)}`) : "";
  return `${hours ? `${hours}:${two(minutes % 60)}` : minutes}:${two(whole % 60)}${tenths}`;
}
