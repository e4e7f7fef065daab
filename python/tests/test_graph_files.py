"""Files that the real tools write are read as the graph that was written, or refused."""

import csv
import json
import random
import shutil
import subprocess

import igraph
import networkx as nx
import pandas as pd
import pytest

import nimbase

PLAIN = [f"s{number}" for number in range(8)]
NUMBERS = list(range(8))
AWKWARD = [
    *["two left", "one left", "a,b", "3, 4", "a;b", "#a", "#", "a#b", "no # 1", "it's", 'q"x'],
    *["a:b", "3:w", "NA", "None", "null", "-", "+", "x+y", "->", "a->b", "{}", "[1]", "(", ")"],
    *["é", "終", "<b>", "a&b", "a\\b", "node", "graph", "from", "to", "source", "007", "1e5"],
    *["=1", "1", "1.5", "A", "a", "left", 1, 2, -1, 2.5, (0, 1), (1, "a"), ("it's",)],
]
FAMILIES = [PLAIN, NUMBERS, [(a, b) for a in range(3) for b in range(3)]]


def random_graph(rng, names):
    """An acyclic graph in which every node has an edge, so that a list of edges has them all."""
    nodes = rng.sample(names, rng.randint(4, 7))
    edges = {(nodes[rng.randrange(end)], nodes[end]) for end in range(1, len(nodes))}
    edges |= {(a, b) for at, a in enumerate(nodes) for b in nodes[at + 1 :] if rng.random() < 0.3}
    edges = sorted(edges, key=repr)
    rng.shuffle(edges)
    return nx.DiGraph(edges)


def frame(graph, columns=None):
    return pd.DataFrame(list(graph.edges), columns=columns, dtype=object)


def with_weights(table):
    table[2] = 1
    return table


def write_json(data, path):
    with open(path, "w") as file:
        json.dump(data, file)


def write_igraph(graph, path):
    names = [str(node) for node in graph]
    places = {node: place for place, node in enumerate(graph)}
    copy = igraph.Graph([(places[a], places[b]) for a, b in graph.edges], directed=True)
    copy.vs["name"] = names
    copy.es["weight"] = 1
    copy.write(path)


def write_graphviz(graph, path):
    write_igraph(graph, "igraph.dot")
    subprocess.run(["dot", "-Tdot", "igraph.dot", "-o", path], check=True)


def write_like_r(graph, path):
    """As `write.csv` does: all text in quotes, and a bare NA for a node without moves."""
    with open(path, "w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        rows.writerows([("from", "to"), *graph.edges])
        ends = [str(node).replace('"', '""') for node in graph if not graph[node]]
        file.writelines(f'"{end}",NA\n' for end in ends)


def write_weighted(graph, path, **options):
    graph = graph.copy()
    nx.set_edge_attributes(graph, 1.5, "weight")
    nx.write_weighted_edgelist(graph, path, **options)


def write_text(text, path):
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)


# These must be read whenever the names are ordinary.
WRITERS = {
    "networkx.adjlist": nx.write_adjlist,
    "tabs.adjlist": lambda g, path: nx.write_adjlist(g, path, delimiter="\t"),
    "networkx.graphml": nx.write_graphml,
    "networkx.dot": nx.nx_pydot.write_dot,
    "networkx.json": lambda g, path: write_json(nx.node_link_data(g), path),
    "edges.json": lambda g, path: write_json(list(g.edges), path),
    "records.json": lambda g, path: frame(g, ["from", "to"]).to_json(path, orient="records"),
    "networkx.txt": nx.write_edgelist,
    "tabs.txt": lambda g, path: nx.write_edgelist(g, path, delimiter="\t"),
    "weighted.txt": write_weighted,
    "printed.txt": lambda g, path: write_text(str(list(g.edges)), path),
    "pandas.csv": lambda g, path: nx.to_pandas_edgelist(g).to_csv(path),
    "semicolons.csv": lambda g, path: frame(g, ["from", "to"]).to_csv(path, sep=";", index=False),
    "r.csv": write_like_r,
    "igraph.dot": write_igraph,
    "igraph.graphml": write_igraph,
    "graphviz.gv": write_graphviz,
}
# These may be ambiguous even then.
DOUBTFUL_WRITERS = {
    "multiline.adjlist": nx.write_multiline_adjlist,
    "commas.adjlist": lambda g, path: nx.write_adjlist(g, path, delimiter=","),
    "lists.json": lambda g, path: write_json({str(n): list(g[n]) for n in g}, path),
    "columns.json": lambda g, path: write_json(frame(g, ["from", "to"]).to_dict("list"), path),
    "adjacency.json": lambda g, path: write_json(nx.adjacency_data(g), path),
    "split.json": lambda g, path: frame(g).to_json(path, orient="split"),
    "weighted.csv": lambda g, path: write_weighted(g, path, delimiter=","),
    "unnamed.csv": lambda g, path: frame(g).to_csv(path, index=False),
    "unnamed-weights.csv": lambda g, path: with_weights(frame(g)).to_csv(path, index=False),
    "indexed.csv": lambda g, path: frame(g).to_csv(path),
    "other-names.csv": lambda g, path: frame(g, ["V1", "V2"]).to_csv(path, index=False),
    "headless.csv": lambda g, path: frame(g).to_csv(path, index=False, header=False),
    "igraph.lgl": write_igraph,
    "networkx.gml": lambda g, path: nx.write_gml(g, path, stringizer=str),
}


def values_of(graph):
    values = {}
    for node in reversed(list(nx.topological_sort(graph))):
        options = {values[option] for option in graph[node]}
        values[node] = min(set(range(len(options) + 1)) - options)
    return sorted((str(node), value) for node, value in values.items())


def load(db, path):
    """The nodes and their values, after following the advice of a refusal; None if refused."""
    for format in [None, "pairs"]:
        try:
            db.load_graph("graph(g)", path, format=format, replace=True)
        except nimbase.InputError as error:
            if "`format=pairs`" not in str(error):
                return None
        else:
            table = db.table("graph(g)")
            return sorted(zip(map(str, table["node"]), map(int, table["value"]), strict=True))
    return None


def written(name, graph):
    """Whether the tool could write the graph."""
    if name == "graphviz.gv" and not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    try:
        (WRITERS | DOUBTFUL_WRITERS)[name](graph, name)
    except (ValueError, nx.NetworkXError, igraph.InternalError, subprocess.CalledProcessError):
        return False
    return True


@pytest.mark.parametrize("name", WRITERS)
def test_ordinary_names_are_read(db, name):
    rng = random.Random(name)
    for names in FAMILIES * 3:
        graph = random_graph(rng, names)
        assert written(name, graph)
        assert load(db, name) == values_of(graph), list(graph.edges)


@pytest.mark.parametrize("name", WRITERS | DOUBTFUL_WRITERS)
def test_a_file_gives_its_graph_or_is_refused(db, name):
    rng = random.Random(name)
    for _ in range(100):
        names = rng.choice([*FAMILIES, *[PLAIN[:5] + rng.sample(AWKWARD, 2)] * 6, AWKWARD])
        graph = random_graph(rng, names)
        if written(name, graph):
            assert load(db, name) in (None, values_of(graph)), list(graph.edges)
