// Reads a JSON list of [format, text] from standard input, and prints what tsshogi makes of each text.
const tsshogi = require("tsshogi");

function describe([format, text]) {
  const record = format === "csa" ? tsshogi.importCSA(text) : tsshogi.importKIF(text);
  if (record instanceof Error) return { error: record.message };
  const lines = [];
  const walk = (parent, before) => {
    for (let node = parent.next; node; node = node.branch) {
      if (node.move instanceof tsshogi.Move) {
        lines.push([...before, node.move.usi].join(" "));
        walk(node, [...before, node.move.usi]);
      }
    }
  };
  walk(record.first, []);
  const moves = record.moves.filter((node) => node.move instanceof tsshogi.Move);
  const last = record.moves.at(-1);
  return {
    start: record.initialPosition.sfen.replace(/ \d+$/, ""),
    main_line: moves.map((node) => node.move.usi).join(" "),
    lines: lines.sort(),
    comments: [record.first, ...moves].map((node) => node.comment.trim()),
    seconds: moves.map((node) => node.elapsedMs / 1000),
    names: [tsshogi.getBlackPlayerName(record.metadata), tsshogi.getWhitePlayerName(record.metadata)],
    ending: last.move.type,
    ending_seconds: last.move.type ? last.elapsedMs / 1000 : 0,
  };
}

console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(describe)));
