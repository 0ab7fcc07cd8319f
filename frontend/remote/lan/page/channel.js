// The encryption of one connection. The host's channel.py is its other end.

const SHORTEST_MESSAGE = 1024, FROM_VISITOR = 0, FROM_HOST = 1;
const utf8 = (text) => new TextEncoder().encode(text);
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (text) => Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16));
const randomBytes = (count) => crypto.getRandomValues(new Uint8Array(count));

class Channel {
  constructor(linkKey) {
    this.linkKey = Uint8Array.from(atob(linkKey), (letter) => letter.charCodeAt(0));
    this.nonce = randomBytes(12);
    this.key = null;
    this.counts = [0n, 0n];
  }

  hello(version) {
    const proof = rfc8439.seal(this.linkKey, this.nonce, utf8(""), utf8("poteza 2 hello"));
    return { type: "Hello", version, nonce: toHex(this.nonce), proof: toHex(proof) };
  }

  // Returns whether a host with the link's key has answered this very greeting.
  takeKeys({ nonce, sealed }) {
    const context = Uint8Array.of(...utf8("poteza 2 keys"), ...this.nonce);
    this.key = rfc8439.open(this.linkKey, fromHex(nonce), fromHex(sealed), context);
    return this.key !== null;
  }

  nextNonce(direction) {
    const nonce = new DataView(new ArrayBuffer(12));
    nonce.setUint32(0, direction, true);
    nonce.setBigUint64(4, this.counts[direction]++, true);
    return new Uint8Array(nonce.buffer);
  }

  // The message is padded with spaces to a power of two, since its exact length would give a move away.
  seal(message) {
    const text = utf8(JSON.stringify(message));
    const padded = new Uint8Array(Math.max(SHORTEST_MESSAGE, 2 ** (32 - Math.clz32(text.length - 1)))).fill(32);
    padded.set(text);
    return rfc8439.seal(this.key, this.nextNonce(FROM_VISITOR), padded);
  }

  // Returns null unless it is the host's next message.
  open(sealed) {
    const text = rfc8439.open(this.key, this.nextNonce(FROM_HOST), new Uint8Array(sealed));
    return text && JSON.parse(new TextDecoder().decode(text));
  }
}
