use std::collections::BTreeSet;
use std::path::Path;

use super::EdgeFormat::{Adjacency, Counted, Csv, Dot, GraphMl, Json, Pairs};
use super::*;
use crate::base::budget::{Limits, Stop};
use crate::input::testing::{lines, saved_forms};

fn read(text: &str, format: impl Into<Option<EdgeFormat>>) -> Result<EdgeList, String> {
    let list = read_edges(lines(text.as_bytes()), format.into(), &Budget::unlimited());
    list.map_err(|error| error.to_string())
}

/// The edges as `from>to`, and the nodes that have none, in alphabetical order.
fn summary(list: &EdgeList) -> String {
    let mut lone: BTreeSet<&str> = list.names.iter().collect();
    let mut edges = BTreeSet::new();
    for (from, target) in list.edges() {
        let names: Vec<&str> = [from].iter().chain(target).map(|&id| list.names.get(id)).collect();
        lone.retain(|name| !names.contains(name));
        edges.insert(format!("{}>{}", names[0], names[1..].join("&")));
    }
    edges.iter().map(String::as_str).chain(lone).collect::<Vec<_>>().join(" ")
}

#[test]
fn files_that_networkx_pandas_and_graphviz_wrote_give_their_graph() {
    let read = |name: String, format| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/graphs").join(name);
        read_edges(Lines::open(&path, u64::MAX).unwrap(), format, &Budget::unlimited()).unwrap()
    };
    for (graph, edges, lone) in [
        ("take", "1>0 2>0 2>1 3>1 3>2 4>2 4>3 5>3 5>4", "9"),
        ("rook", "(0, 1)>(0, 0) (1, 0)>(0, 0) (1, 1)>(0, 1) (1, 1)>(1, 0)", "(9, 9)"),
    ] {
        for extension in ["adjlist", "dot", "gv", "graphml", "json"] {
            let list = read(format!("{graph}.{extension}"), None);
            assert_eq!(summary(&list), format!("{edges} {lone}"), "{extension}");
            assert_eq!(list.direction == Direction::Directed, extension != "adjlist");
        }
        assert_eq!(summary(&read(format!("{graph}.csv"), None)), edges);
        assert_eq!(summary(&read(format!("{graph}.edgelist"), Some(Pairs))), edges);
    }
    for extension in ["dot", "graphml", "json"] {
        assert_eq!(read(format!("undirected.{extension}"), None).direction, Direction::Undirected);
    }
}

#[test]
fn each_format_reads_alike_however_it_was_saved() {
    let graphml = r#"<?xml version="1.0"?><graphml><graph edgedefault="directed"><node id="&#233;"/>
        <edge source="1" target="é"><data key="k"><y:node id="no"/></data></edge></graph></graphml>"#;
    let igraph = r#"<graphml><key id="v" for="node" attr.name="name"/><graph>
        <node id="n0"><data key="v">1</data></node><node id="n1"><data key="v">a&amp;b</data></node>
        <edge source="n0" target="n1"/></graph></graphml>"#;
    for (format, text, graph) in [
        (None, "é,1\né,1 + 終 点\n", "é>1 é>1&終 点"),
        (None, "é;1\n\n# sums\né ; 1\u{a0}+\u{a0}終\u{a0}点 # two\n", "é>1 é>1&終 点"),
        (None, "My game\t\t\n\t\t\nTO\tweight\tFrom\n1\t1\té\n\"2\"\t\t\"é\"\n", "é>1 é>2"),
        (None, "a+b,A+B\n007,1.5\n", "007>1.5 a+b>A+B"),
        (None, "Title\nSource;Target;Type;Id\na;b;Directed;0\n", "a>b"),
        (None, "from,to\nstart,source\nsource,target\n", "source>target start>source"),
        (None, "2,1.0\n1,-1.0\n-1,\n1e+05,2.0\n", "100000>2 1>-1 2>1"),
        (None, "\"from\",\"to\"\n\"2\",\"NA\"\n0,NA\n", "2>NA 0"),
        (None, "from,to,weight\ntwo left,one left,1\n", "two left>one left"),
        (None, "#from,to\n#-----\n# a,b\na,b\n", "a>b"),
        (None, "0,1\n1,2\n2,0\n", "0>1 1>2 2>0"),
        (None, "0,1\n0,2\n0,1\n", "0>1 0>2"),
        (None, "sep=;\na;b\n", "a>b"),
        (Some(Pairs), "a\tb\t0.5\tred\n", "a>b"),
        (None, "(0, 1) end\n", "(0, 1)>end"),
        (Some(Csv), "0,1\n1,0\n2,1\n", "0>1 1>0 2>1"),
        (Some(Csv), "5,2\n1,2\n1,3\n", "1>2 1>3 5>2"),
        (None, "from to\na  b # first\n\"b c\" (0, 1)\n", "a>b b c>(0, 1)"),
        (None, "id,from,to\nproblem # 1,a,b\n\"#2\",b,c\n# x, y\n", "a>b b>c"),
        (None, "from,to,note\na,b,\"two\nlines\"\nb,c,\n", "a>b b>c"),
        (None, "turn: 1,turn: 2\n12:30,end\n", "12:30>end turn: 1>turn: 2"),
        (Some(Csv), "(4, 3)\n", "(4>3)"),
        (Some(Pairs), "source target\n4 3 {'weight': 1, 'a': [1]}\n3\t2\n", "3>2 4>3"),
        (Some(Pairs), "[[3,2],[2,1],[1,0],[2,0]]\n", "1>0 2>0 2>1 3>2"),
        (Some(Pairs), "[('a', 'b'), ('b', \"c's\"), ('b', (0, 1))]\n", "a>b b>(0, 1) b>c's"),
        (Some(Pairs), "(3, 2), (2, 1), (1, 0)\n", "1>0 2>1 3>2"),
        (Some(Pairs), "((1, 1), (0, 1))\n(0, 1) (0, 0)\n", "(0, 1)>(0, 0) (1, 1)>(0, 1)"),
        (Some(Pairs), "#note\n\"#a\" b 2\nb c 0.5 # last\n", "#a>b b>c"),
        (Some(Pairs), "(4, 3)\n[3,2],\n2,1,{'a': 1}\n1 , 0\n", "1>0 2>1 3>2 4>3"),
        (Some(Counted), "4 2\n1 2\n\n2,3\n", "1>2 2>3 4"),
        (Some(Counted), "3;1\n1;0\n", "1>0 2"),
        (Some(Counted), "2 0\n", "1 2"),
        (Some(Adjacency), "4: 3, 2\n3 :2\n2: [1,0]\n9:\n", "2>0 2>1 3>2 4>2 4>3 9"),
        (Some(Adjacency), "4,3,2\n3, 2, 1\n9\n", "3>1 3>2 4>2 4>3 9"),
        (Some(Adjacency), "#w.py\n# GMT Tue\n# \n1:2 b\nb\n", "1:2>b"),
        (Some(Adjacency), "'a': ['b', 'c'],\n'b': [],\n", "a>b a>c"),
        (Some(Dot), "digraph { 0 [name=1] 1 [name=\"a\\\\b\"] 0 -> 1 }", "1>a\\b"),
        (Some(Dot), "digraph { 0 [label=1] 1 [label=1] 0 -> 1 }", "0>1"),
        (Some(Dot), "digraph { a -> b -> c [style=\"bold,invis\"] a -> c }", "a>c b"),
        (
            Some(Dot),
            "digraph { { edge [style=invis] a -> b c -> d [style=solid] } b -> c }",
            "b>c c>d a",
        ),
        (Some(Dot), "digraph { a [label=\"<p>x\"] a:p -> <b> }", "a><b>"),
        (Some(GraphMl), igraph, "1>a&b"),
        (Some(Json), r#"{"2.0": [1.0], "1.0": [0], "0.0": []}"#, "1.0>0.0 2.0>1.0"),
        (
            Some(Json),
            r#"{"states": [{"id": 2}, {"id": 1}], "moves": [{"from": 2, "to": 1}]}"#,
            "2>1",
        ),
        (Some(Json), r#"{"edges": [[2, 1], [1, 0]]}"#, "1>0 2>1"),
        (Some(Json), r#"[{"source": 2, "target": 1.0}, {"source": 1, "target": NaN}]"#, "2>1"),
        (Some(Json), r#"[{"from": "\"NaN", "to": "\\", "weight": -Infinity}]"#, "\"NaN>\\"),
        (Some(Json), r#"{"(1.0, 'a')": [[0.0, "it's"]]}"#, "(1.0, 'a')>(0.0, \"it's\")"),
        (Some(Dot), "4 -> 3;\n4 -> 2;\n", "4>2 4>3"),
        (
            Some(Dot),
            "/* a -> z */ DiGraph G {\n# 1\na:n -> {b; c} -> é // -> y\n}",
            "a>b a>c b>é c>é",
        ),
        (
            Some(Dot),
            "digraph { rankdir=LR; node [shape=box] node1, 007 -> -1.0 [label=<a<b>>] }",
            "007>-1.0 node1>-1.0",
        ),
        (
            Some(Dot),
            "digraph { subgraph s { a -> b } -> \"c\\\"\\\nd\" + \"e\"; f }",
            "a>b a>c\"de b>c\"de f",
        ),
        (Some(GraphMl), graphml, "1>é"),
        (Some(Json), "{\"4\": [3, \"é\"],\n\"nodes\": [], \"1.0\": [2]}", "1.0>2 4>3 4>é nodes"),
        (
            Some(Json),
            r#"{"links": [{"target": 2, "source": 1}, [2, 3]], "nodes": [1, {"id": 2}, 3]}"#,
            "1>2 2>3",
        ),
    ] {
        for bytes in saved_forms(text) {
            let list = read_edges(lines(&bytes), format, &Budget::unlimited());
            assert_eq!(
                list.map(|list| summary(&list)).map_err(|e| e.to_string()),
                Ok(graph.into())
            );
        }
    }
}

#[test]
fn a_file_in_another_format_is_refused_with_the_format_to_choose() {
    for (text, wrong, right) in [
        ("5 2\n1 2\n1 3\n", None, Counted),
        ("5 2\n1 2\n1 3\n", None, Pairs),
        ("5,2\n1,2\n1,3\n", None, Counted),
        ("5,2\n1,2\n1,3\n", None, Csv),
        ("0,1\n2,0\n3,1\n", None, Csv),
        ("4 -> 3;\n5;\n", None, Dot),
        ("a b {'x': 1, 'y': 2}\n", None, Pairs),
        ("[[3,2],[2,1],[1,0]]\n", None, Pairs),
        ("[[3,2],\n[2,1]]\n", None, Json),
        ("[{\"from\": 1, \"to\": 0}]", None, Json),
        ("4 -> 3;\n4 -> 2;\n", None, Dot),
        ("4->3\n", None, Dot),
        ("digraph {\na -> b\n}\n", None, Dot),
        ("4: 3, 2\n3: 2, 1\n", None, Adjacency),
        ("4: 3\n3: 2, 1, 0\n", None, Adjacency),
        ("4 3 2\n", None, Adjacency),
        ("(4, 3)\n(3, 2)\n", None, Pairs),
        ("4 3 {}\n", None, Pairs),
        ("<?xml version='1.0'?>\n<graphml/>", None, GraphMl),
        ("{\"a\": [\"b\", \"c\"]}", None, Json),
        ("4 -> 3\n", Some(Pairs), Dot),
        ("4: 3 2\n", Some(Pairs), Adjacency),
        ("{\n\"a\": []}", Some(Adjacency), Json),
    ] {
        let message = read(text, wrong).unwrap_err();
        assert!(message.contains(&right.choice()), "{text:?}: {message}");
    }
}

#[test]
fn latin_1_is_read_where_a_document_declares_it() {
    let read = |text: &[u8], format| read_edges(lines(text), Some(format), &Budget::unlimited());
    let dot = read(b"digraph { charset=\"latin1\"; caf\xe9 -> b }", Dot);
    assert_eq!(summary(&dot.unwrap()), "café>b");
    let xml = b"<?xml encoding='ISO-8859-1'?><graphml><graph><node id='\xe9'/></graph></graphml>";
    assert_eq!(summary(&read(xml, GraphMl).unwrap()), "é");
    assert!(read(b"digraph { caf\xe9 -> b }", Dot).is_err());
}

#[test]
fn doubtful_files_are_refused_with_the_line() {
    let wide = |cells: usize| "x,".repeat(cells - 2);
    let entity =
        r#"<!DOCTYPE g [<!ENTITY e "a">]><graphml><graph><node id="&e;"/></graph></graphml>"#;
    for (format, text, cause) in [
        (None, "a,b\na + b,c\n", "line 2: `from` must be one node"),
        (None, "a,b\nb,c,d\n", "line 2: the row has 3 cells"),
        (None, "a,b +\n", "line 1: the name `` is empty"),
        (None, "a,#2\n#2,b\n", "line 2: is this a comment"),
        (None, "id,from,to\n#1,2,1\n2,2,0\n", "line 2: is this a comment, or a row"),
        (None, "id,source,target\n#N/A,2,1\n2,2,0\n", "line 2: is this a comment, or a row"),
        (None, "from,to\nproblem # 1,end\n", "line 2: does the # in `problem # 1`"),
        (None, "src,dst\na,b\n", "line 1: is this a header"),
        (None, "V1,V2\n2,1\n1,0\n", "line 1: is this a header"),
        (None, "My game,\n2,1\n", "line 1: is this a header"),
        (None, "u v\n2 1\n1 0\n", "line 1: is this a header"),
        (None, "0,1\n1,0\n2,1\n2,0\n", "the header that pandas gives"),
        (None, "a,b\nfrom,to\nb,c\n", "line 1: this reads as a row but stands above the header"),
        (None, "source,target\na,b\nsource,target\n", "line 3: this looks like a header"),
        (None, "from to\na b\nfrom to\n", "line 3: this looks like a header"),
        (None, "from,to\n1,a\n1.0,b\na,c\n", "are `1` and `1.0` one node"),
        (None, "from,to\n1,0\n0,NA\n", "line 3: is `NA` a node"),
        (None, "from,to\n0,-\n", "is `-` a node"),
        (None, "#a,b\nb,c\n", "line 1: is this a comment"),
        (None, "id,from,to\n# 1,a,b\n2,b,c\n", "line 2: is this a comment"),
        (None, "a,problem # 1\n", "line 1: does the #"),
        (None, "two left,one left,1\n", "columns in one (example"),
        (None, ",0,1\n0,a,b\n", "columns in one (example"),
        (None, "0,1,2\n5,4,1\n", "columns in one (example"),
        (Some(Dot), "digraph { 0 [name=1] 0 -> 1 }", "remove the attribute `name`"),
        (None, "a,b;c\n", "more than one delimiter"),
        (Some(Pairs), "two left,one left,1\n", "which words"),
        (Some(Pairs), "two left end\n", "which words"),
        (Some(Pairs), "a b + c\n", "which words"),
        (Some(Pairs), "3 2 + 1\n", "which words"),
        (Some(Pairs), "5 2\n1 2 7\n", "line 2: the lines differ"),
        (Some(Pairs), "a,b,1\nb,c,d,1\n", "line 2: the lines differ"),
        (Some(Pairs), "u,v,w\n2,1,5\n1,0,5\n", "line 1: is this a header"),
        (Some(Pairs), "#a b\nb c\n", "line 1: is this a comment"),
        (Some(Pairs), "b c {}\n# a {}\n", "line 2: "),
        (Some(Pairs), "[(3, 2), (2, 1)]\n", "two moves, or one"),
        (Some(Adjacency), "two left\tone left\n", "which words"),
        (Some(Adjacency), "two left end\ntwo right end\n", "line 2: a name with a space"),
        (Some(Adjacency), "#\n# GMT Tue\n# \nnone left\n", "`left` has none"),
        (Some(Adjacency), "a 1\nb {}\nb 0\n", "line 2: `{}` may be"),
        (Some(Adjacency), "#a b\nb c\n", "line 1: is this a comment"),
        (Some(Adjacency), "a: b + c\n", "`+` may be"),
        (Some(Adjacency), "12:30 end\n", "a colon may only follow"),
        (Some(Adjacency), "node,next\n2,1,0\n", "line 1: is this a header"),
        (Some(Dot), "digraph { edge [dir=back]\na -> b }", "line 2: with `dir=back`"),
        (Some(Dot), "digraph { s [style=invis] s -> a }", "invisible node"),
        (Some(Dot), "digraph { a:b -> c }", "is `a:b` one name"),
        (Some(Dot), "strict digraph { 3:w -> c }", "is `3:w` one name"),
        (Some(Dot), "digraph { 0 [label=1] 1 [label=0] 0 -> 1 }", "remove the attribute `label`"),
        (Some(Dot), "digraph { 0 [name=a] 1 [name=a] }", "`a`"),
        (Some(GraphMl), "<graphml><graph><node id='1'/><node id='1'/>", "listed twice"),
        (Some(Json), r#"{"1": [], "1": [2]}"#, "listed twice"),
        (Some(Json), r#"[[1, "1"]]"#, "with and without quotes"),
        (Some(Json), r#"{"from": [2, 1], "to": [1, 0]}"#, "the columns of a table"),
        (Some(Json), r#"{"a": [["b", 3]]}"#, "is this list one node"),
        (Some(Json), r#"[{"from": "a", "to": ["b", "c"]}]"#, "is this list one node"),
        (None, "a,b\nb,1.23457E+17\n", "line 2: `1.23457E+17` may have been rounded"),
        (None, "a,b\u{1b}[2J\n", "`b\\u{1b}[2J` holds a control character"),
        (None, "from,to,to\n", "two columns"),
        (None, "from,to\n", "no moves"),
        (None, "graph [\n  node [\n", "GML"),
        (None, &format!("{}from,to\n{}a,b\n", wide(20_001), wide(20_001)), "20000 cells"),
        (None, &format!("{}from,to\n", wide(30_000)), "20000 cells"),
        (None, &format!("{}a,b\n", wide(30_000)), "20000 cells"),
        (None, &format!("a,b\n{}a,b\n", wide(20_001)), "line 2: the row has more than the limit"),
        (Some(Pairs), "a b\nc\n", "line 2: the line has only one name"),
        (Some(Pairs), "New York Boston Common {}\n", "which words"),
        (Some(Pairs), "New York\tBoston\n", "which words"),
        (Some(Counted), "3 2\n1 2\n", "counts 2 edges, but there are 1"),
        (Some(Counted), "3 1\n1 2\n2 3\n", "line 1: this counts 1 edge, but there are 2"),
        (Some(Counted), "3 1\n1 4\n", "line 2: there is no node 4"),
        (
            Some(Counted),
            "3 2\n0 1\n1 3\n",
            "line 3: there is no node 3 among the 3 nodes that count from 0",
        ),
        (Some(Counted), "1e18 0\n", "limit"),
        (Some(Adjacency), "a b #note\n", "`#note` may start a comment"),
        (Some(Adjacency), "12:30 12:45\n", "a colon may only follow"),
        (Some(Adjacency), "a (b c\n", "without its partner"),
        (Some(Dot), "digraph {\na -> 2b }", "line 2: `2b` needs double quotes"),
        (Some(Dot), "digraph {\na -> b;\n", "not the end of the file"),
        (Some(Dot), "digraph { a -- b }", "only `->`"),
        (Some(Dot), "digraph { a } digraph { b }", "expected the end"),
        (Some(Dot), "a,b\nb,c\n", "expected `digraph`"),
        (Some(Dot), "digraph { subgraph s { a } b -> subgraph s {} }", "opened twice"),
        (Some(Dot), &format!("digraph {}", "{".repeat(100_000)), "deeper than the limit"),
        (Some(GraphMl), entity, "`&e;` has an entity"),
        (Some(GraphMl), "<graphml><graph>\n<node id='a'/>", "cut off"),
        (
            Some(GraphMl),
            "<graphml><graph>\n<edge source='a'/></graph></graphml>",
            "line 2: the <edge>",
        ),
        (Some(GraphMl), "<graphml><graph/><graph/></graphml>", "more than one graph"),
        (Some(GraphMl), &format!("<graphml>{}", "<a>".repeat(100_000)), "deeper than the limit"),
        (Some(Json), "{\"a\": [\"b\"],\n\"b\": \"c\"}", "line 2: invalid type"),
        (
            Some(Json),
            r#"{"nodes": ["a", "b"], "links": [{"source": 0, "target": 1}]}"#,
            "not among",
        ),
        (Some(Json), &format!("{{\"a\": {0}1{1}}}", "[".repeat(999), "]".repeat(999)), "limit"),
    ] {
        let message = read(text, format).unwrap_err();
        assert!(message.contains(cause), "{text:.80}: {message}");
    }
    assert!(read(&format!("{}from,to\n{}a,b\n", wide(20_000), wide(20_000)), None).is_ok());
}

#[test]
fn a_file_says_whether_its_edges_are_directed() {
    let mixed = "<graphml><graph edgedefault='directed'><edge source='a' target='b'/>\
        <edge source='b' target='c' directed='false'/></graph></graphml>";
    for (text, format, direction) in [
        ("a,b\n", Csv, Direction::Unstated),
        ("Source,Target,Type\na,b,Undirected\n", Csv, Direction::Undirected),
        ("from,to,kind\na,b,undirected\n", Csv, Direction::Undirected),
        ("from,to,directed\na,b,TRUE\nb,c,FALSE\n", Csv, Direction::Mixed),
        ("a -- b\n", Dot, Direction::Undirected),
        ("a -> b [dir=both]\n", Dot, Direction::Mixed),
        (r#"[{"from": 1, "to": 2, "directed": false}]"#, Json, Direction::Undirected),
        (mixed, GraphMl, Direction::Mixed),
    ] {
        assert_eq!(read(text, format).unwrap().direction, direction);
    }
}

#[test]
fn a_small_file_of_a_large_graph_stops_at_the_memory_limit() {
    let group = format!("{{{}}}", crate::base::text::joined(0..3000, " "));
    let budget = Budget::start(Limits { memory: 1 << 20, ..Limits::default() });
    for (text, format) in
        [(format!("digraph {{ {group} -> {group} }}"), Dot), ("1e9 0".into(), Counted)]
    {
        let read = read_edges(lines(text.as_bytes()), Some(format), &budget);
        assert!(matches!(read, Err(Error::Stopped(Stop::Memory))));
    }
}
