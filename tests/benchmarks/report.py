"""Prints a figure beside its target."""

missed = []


def report(name, value, detail, at_most=None, at_least=None):
    met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    bounds = (("at least", at_least), ("at most", at_most))
    target = " and ".join(f"{words} {bound}" for words, bound in bounds if bound is not None)
    print(f"{name}: {value:.3g} ({detail}) {target and f'target {target}: '}{target and ('met' if met else 'MISSED')}")
    if not met:
        missed.append(name)


def finish():
    raise SystemExit(bool(missed))
