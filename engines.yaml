# The engines that Poteza offers. Entries in your own engines.yaml are added to these and replace those of the
# same name; see docs/engines.md.
version: 1
engines:
  - name: Pogon
    command: pogon
    protocols: [uci, usi]
  - name: Stockfish
    command: stockfish
    protocols: [uci]
