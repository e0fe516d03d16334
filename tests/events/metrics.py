# SPDX-License-Identifier: GPL-2.0
"""Usage: metrics.py EVALUATE EVENT_FILE... <METRIC_FILE

Intel's formulas are Python. This holds the command's results for a file's
uncore metrics against Python's own, and prints how many agree.
"""
import ast
import json
import math
import random
import subprocess
import sys

SECONDS, SOCKETS, CHAS = 2.75, 3, 41
FACTS = {
    "DURATIONTIMEINSECONDS": SECONDS,
    "DURATIONTIMEINMILLISECONDS": SECONDS * 1000,
    "SOCKET_COUNT": SOCKETS,
    "CHAS_PER_SOCKET": CHAS,
    "CORES_PER_SOCKET": CHAS,
}
# What corrects the formulas that leave out the duration.
CORRECTIONS = {
    "Info_System_MEM_DRAM_Read_Latency": SECONDS,
    "Info_System_UPI_Data_Transmit_BW": 1 / SECONDS,
}
ARITHMETIC = (ast.Expression, ast.BinOp, ast.UnaryOp, ast.Add, ast.Sub, ast.Mult,
              ast.Div, ast.USub, ast.Constant, ast.Name, ast.Load, ast.Call,
              ast.Subscript)


class Count(float):
    """Notes whether the formula asks for its first box."""

    indexed = False

    def __getitem__(self, index):
        assert index == 0
        self.indexed = True
        return float(self)


def expected(metric, counts):
    """The value, or None; and which inputs are of one box."""
    inputs = [Count(count) for count in counts]
    names = dict(FACTS, min=min, max=max)
    for constant in metric.get("Constants", []):
        names[constant["Alias"]] = FACTS.get(constant["Name"]) or float(constant["Name"])
    names.update(zip((event["Alias"] for event in metric["Events"]), inputs))

    tree = ast.parse(metric["Formula"].strip(), mode="eval")
    assert all(isinstance(node, ARITHMETIC) for node in ast.walk(tree))
    try:
        value = eval(compile(tree, "formula", "eval"), {"__builtins__": {}}, names)
    except ZeroDivisionError:
        return None, None
    value *= CORRECTIONS.get(metric["MetricName"], 1)
    return value, [count.indexed or ":one_unit" in event["Name"]
                   for count, event in zip(inputs, metric["Events"])]


def fault_of(metric, counts, result):
    if not result or result["refusal"]:
        return result["refusal"] if result else "is left out"
    value, one_box = expected(metric, counts)
    if value is None or result["value"] is None:
        same = value is result["value"]
    else:
        same = math.isclose(value, result["value"], rel_tol=1e-12) and \
            one_box == result["one_box"]
    return None if same else f"gives {result}, not {value} with {one_box}"


def main(evaluate, *event_files):
    text = sys.stdin.buffer.read()
    known = set()
    for path in event_files:
        with open(path, "rb") as file:
            known.update(event["EventName"] for event in json.load(file)["Events"])
    metrics = [metric for metric in json.loads(text)["Metrics"] if metric["Events"] and
               all(event["Name"].startswith("UNC_") for event in metric["Events"])]
    faults, lacking = {}, {}

    for counts in random.Random(1).sample(range(10**6, 10**11), 32), [0] * 32:
        results = json.loads(subprocess.run(
            [evaluate, f"{SECONDS} {SOCKETS} {CHAS}", " ".join(map(str, counts)),
             "-", *event_files], input=text, stdout=subprocess.PIPE, check=True).stdout)
        for metric in metrics:
            name = metric["MetricName"]
            absent = {event["Name"].split(":")[0] for event in metric["Events"]} - known
            fault = fault_of(metric, counts, results.pop(name, None))
            if fault and any(event in fault for event in absent):
                lacking[name] = fault
            elif fault:
                faults[name] = fault
        faults.update(dict.fromkeys(results, "is not of the uncore"))

    print(len(metrics) - len(lacking.keys() | faults.keys()), "agree")
    for name, fault in lacking.items():
        print("  rightly refused:", name, fault)
    for name, fault in faults.items():
        print("  WRONG:", name, fault)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
