// What the browser keeps of one invitation: the secret of its seat, and its finished games. It never keeps the key.

const MS_KEPT_WHEN_FINISHED = 7 * 86400 * 1000;

// A browser may allow no storage. Then nothing lasts longer than the page.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

class Memory {
  constructor(linkKey) {
    const read = (name) => stored((storage) => JSON.parse(storage.getItem(name)));
    for (const name of stored(Object.keys) ?? []) {
      const finishedAt = name.startsWith("seat ") && read(name)?.finishedAt;
      if (finishedAt && Date.now() - finishedAt > MS_KEPT_WHEN_FINISHED) localStorage.removeItem(name);
    }
    this.place = `seat ${linkKey.slice(0, 8)}`;
    this.kept = read(this.place) ?? { secret: null, isWatcher: false, files: {}, finishedAt: null };
  }

  get name() {
    return stored((storage) => storage.getItem("name")) ?? "";
  }

  set name(text) {
    stored((storage) => storage.setItem("name", text));
  }

  keep(changes) {
    Object.assign(this.kept, changes);
    stored((storage) => storage.setItem(this.place, JSON.stringify(this.kept)));
  }

  follow({ side, table, view }) {
    const { isWatcher, files, finishedAt } = this.kept;
    if (isWatcher !== (side === null)) this.keep({ isWatcher: side === null });
    if (!table.outcome && finishedAt) this.keep({ finishedAt: null });
    if (table.outcome && !files[table.game]) this.keep({ files: { ...files, [table.game]: view.file }, finishedAt: Date.now() });
  }
}
