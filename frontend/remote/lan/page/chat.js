// The players' chat. A line that arrives while the chat is out of view is shown in the opponent's bar.

class Chat {
  constructor(longestLine, onSend) {
    limitLength(byId("line"), longestLine);
    byId("talk").onsubmit = (event) => {
      event.preventDefault();
      if (byId("line").value.trim()) onSend(byId("line").value);
      byId("line").value = "";
    };
    byId("unread").onclick = () => byId("talk").scrollIntoView({ block: "nearest" });
    addEventListener("scroll", () => this.noticeReading(), true);
    addEventListener("resize", () => this.noticeReading());
  }

  show(lines) {
    const isNew = fill("chat", lines, ({ name, text }) => {
      const line = element("p", "", text);
      line.prepend(element("b", "", `${name}: `));
      return [line];
    });
    const last = lines[lines.length - 1];
    if (isNew) byId("unread").textContent = last && last.side !== link.state.side ? last.text : "";
  }

  noticeReading() {
    const box = byId("chat").lastChild?.getBoundingClientRect();
    if (box && box.bottom <= Math.min(innerHeight, byId("side").getBoundingClientRect().bottom)) byId("unread").textContent = "";
  }
}

// The browser's own limit counts an emoji as two characters, and would cut a joined one apart.
function limitLength(field, longest) {
  field.addEventListener("input", () => {
    if ([...field.value].length <= longest) return;
    const signs = Intl.Segmenter ? Array.from(new Intl.Segmenter().segment(field.value), (one) => one.segment) : [...field.value];
    let count = 0;
    field.value = signs.filter((sign) => (count += [...sign].length) <= longest).join("");
  });
}
