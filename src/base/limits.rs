//! The stated limits on input. `docs/input.md` lists them for users.

/// Bytes in one line of a file, or in one position.
pub const LINE_BYTES: usize = 16 << 20;
/// Components in one sum.
pub const COMPONENTS: usize = 2_000_000;
/// Digits in a take-and-break code.
pub const CODE_DIGITS: usize = 10_000;
/// Numbers and ranges written in a subtraction set.
pub const SET_TERMS: usize = 100_000;
/// Bytes in the name of a graph or of a node.
pub const NAME_BYTES: usize = 4_096;
/// Nodes named by all the moves from one node.
pub const NODE_TARGETS: usize = 2_000_000;
/// Cells in a row of a file.
pub const COLUMNS: usize = 20_000;
/// Bytes in an edge list.
pub const EDGE_LIST_BYTES: u64 = 1 << 30;
/// Nodes in a graph, and nodes named by all its edges.
pub const GRAPH_SIZE: u64 = 1 << 30;
/// Subgraphs in DOT, elements in GraphML, or operations in a rule, that lie within one another.
pub const NESTING: usize = 100;
/// Bytes in a build plan.
pub const PLAN_BYTES: u64 = 1 << 20;
/// Rulesets in one survey.
pub const SURVEY_RULESETS: usize = 1 << 18;
/// Bytes in a list of rulesets.
pub const SURVEY_LIST_BYTES: u64 = 64 << 20;
/// The longer side of a stored box.
pub const BOX_COLUMNS: u64 = 1_000_000;
/// Edges in a position of Hackenbush.
pub const HACKENBUSH_EDGES: usize = 1_000_000;
/// The first number of each term in the set of `coins(SET)`.
pub const COINS_TURNED: u64 = 1_000;
/// Coins on the board of a tartan game.
pub const TARTAN_COINS: u64 = 1_000_000;
/// Bytes in the text of a rule.
pub const RULE_BYTES: usize = 1 << 16;
/// Words, numbers and signs in a rule. With the next limit, any spacing of them is a short enough text.
pub const RULE_TOKENS: usize = 2_000;
/// Bytes in the name of a rule's variable.
pub const RULE_NAME_BYTES: usize = 30;
/// Numbers in a rule's state.
pub const RULE_NUMBERS: usize = 8;
/// Loops in one clause of a rule.
pub const RULE_LOOPS: usize = 16;
