"use strict";
// ChaCha20-Poly1305, exactly as in RFC 8439, whose section numbers are given. A browser offers no cipher to a page
// that came over plain HTTP. Keys, nonces and texts are all Uint8Arrays.

const rfc8439 = (() => {
  const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const wordsOf = (bytes) => Array.from({ length: bytes.length / 4 }, (_, at) => viewOf(bytes).getUint32(4 * at, true));
  const numberAt = (view, at) => view.getBigUint64(at, true) | (view.getBigUint64(at + 8, true) << 64n);
  const rotated = (word, bits) => (word << bits) | (word >>> (32 - bits));

  // Section 2.1. The state is a Uint32Array, so its sums wrap around.
  function quarterRound(state, a, b, c, d) {
    state[a] += state[b]; state[d] = rotated(state[d] ^ state[a], 16);
    state[c] += state[d]; state[b] = rotated(state[b] ^ state[c], 12);
    state[a] += state[b]; state[d] = rotated(state[d] ^ state[a], 8);
    state[c] += state[d]; state[b] = rotated(state[b] ^ state[c], 7);
  }

  // Sections 2.3 and 2.4.
  function chacha20(key, counter, nonce, text) {
    const start = Uint32Array.of(...wordsOf(new TextEncoder().encode("expand 32-byte k")), ...wordsOf(key), counter, ...wordsOf(nonce));
    const state = new Uint32Array(16), result = new Uint8Array(text.length);
    for (let block = 0; block < text.length; block += 64, start[12]++) {
      state.set(start);
      for (let round = 0; round < 20; round += 2) {
        for (let at = 0; at < 4; at++) quarterRound(state, at, 4 + at, 8 + at, 12 + at);
        for (let at = 0; at < 4; at++) quarterRound(state, at, 4 + (at + 1) % 4, 8 + (at + 2) % 4, 12 + (at + 3) % 4);
      }
      for (let at = 0; at < 16; at++) state[at] += start[at];
      for (let at = 0; at < Math.min(64, text.length - block); at++) {
        result[block + at] = text[block + at] ^ (state[at >> 2] >>> (8 * (at % 4)));
      }
    }
    return result;
  }

  // Section 2.5.
  function poly1305(key, text) {
    const prime = (1n << 130n) - 5n, r = numberAt(viewOf(key), 0) & 0x0ffffffc0ffffffc0ffffffc0fffffffn;
    const blocks = new Uint8Array(text.length + 16), view = viewOf(blocks);
    blocks.set(text);
    let sum = 0n;
    for (let at = 0; at < text.length; at += 16) {
      sum = ((sum + numberAt(view, at) + (1n << BigInt(8 * Math.min(16, text.length - at)))) * r) % prime;
    }
    sum += numberAt(viewOf(key), 16);
    return Uint8Array.from({ length: 16 }, (_, at) => Number((sum >> BigInt(8 * at)) & 255n));
  }

  // Sections 2.6 and 2.8.
  function tagOf(key, nonce, ciphertext, context) {
    const padded = (bytes) => Math.ceil(bytes.length / 16) * 16;
    const signed = new Uint8Array(padded(context) + padded(ciphertext) + 16);
    signed.set(context);
    signed.set(ciphertext, padded(context));
    viewOf(signed).setBigUint64(signed.length - 16, BigInt(context.length), true);
    viewOf(signed).setBigUint64(signed.length - 8, BigInt(ciphertext.length), true);
    return poly1305(chacha20(key, 0, nonce, new Uint8Array(32)), signed);
  }

  // Returns the ciphertext with its tag after it.
  function seal(key, nonce, text, context = new Uint8Array()) {
    const ciphertext = chacha20(key, 1, nonce, text), sealed = new Uint8Array(text.length + 16);
    sealed.set(ciphertext);
    sealed.set(tagOf(key, nonce, ciphertext, context), text.length);
    return sealed;
  }

  // Returns the text, or null if the tag is wrong. The tags are compared to their end, as section 4 requires.
  function open(key, nonce, sealed, context = new Uint8Array()) {
    if (sealed.length < 16) return null;
    const ciphertext = sealed.subarray(0, -16), given = sealed.subarray(-16);
    const difference = tagOf(key, nonce, ciphertext, context).reduce((bits, byte, at) => bits | (byte ^ given[at]), 0);
    return difference ? null : chacha20(key, 1, nonce, ciphertext);
  }

  return { chacha20, poly1305, seal, open };
})();
