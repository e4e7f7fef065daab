//! The examples that `--help` and the man page show for each command.

pub const PROGRAM: &str = "\
Examples:
  nimbase query chomp 8x10 --moves winning
  nimbase query grundy:5,8,13 + nim:3,4,5 --explain
  nimbase --db games.db build grundy --to 1e7
  nimbase rulesets

Exit codes: 0 done, whoever wins; 1 failure; 2 bad input; 3 not known within the limits.";

pub const BUILD: &str = "\
Examples:
  nimbase build                                     # the standard plan: about a minute
  nimbase --db games.db build grundy --to 1e7
  nimbase --db games.db build 0.xxx --to 20000      # a survey of 512 games
  nimbase --db games.db build chomp --to 14x14 --values
  nimbase --db games.db build 0.644 --misere --to 1e4
  nimbase --db games.db build 'graph(fib)' --edges moves.csv";

pub const COMPARE: &str = "\
Examples:
  nimbase export grundy --to 99 --format bfile | nimbase compare grundy -
  nimbase export chomp --to 4x9 | nimbase compare chomp - --table p-positions

Exit codes: 0 they agree; 1 they differ; 3 the stored table does not reach.";

pub const COUNT: &str = "\
Examples:
  nimbase count nim --from 1 --to 100 --heaps 3 --unordered
  nimbase count kayles --to 1e18 --heaps 5";

pub const EXPORT: &str = "\
Examples:
  nimbase export grundy --to 20000 --format bfile -o b002188.txt
  nimbase export grundy --table p-positions --to 1e6
  nimbase export 0.07 --table histogram --from 1 --to 1e18
  nimbase export kayles --to 95 --format text
  nimbase export kayles --misere --table genus --to 50
  nimbase export chomp --table openings --to 14x14
  nimbase export chomp --to 8x8 --format sqlite -o chomp.sqlite";

pub const INFO: &str = "\
Examples:
  nimbase info
  nimbase info received.db --format json";

pub const MERGE: &str = "\
Examples:
  nimbase merge received.db
  nimbase --db survey.db merge jobs/*.db";

pub const PACK: &str = "\
Examples:
  nimbase pack -o everything.db
  nimbase pack -o class.db grundy kayles --to 100
  nimbase pack -o open.db --title 'Small games' --license CC0-1.0 > digests.txt";

pub const PLAY: &str = "\
Examples:
  nimbase play chomp 4x7
  nimbase play nim 1 3 5 7 --misere --first computer
  nimbase play kayles 9 --level easy
  nimbase play wythoff 7 10 --players 2
  nimbase play chomp 4x7 -o game.html";

pub const SERVE: &str = "\
Examples:
  nimbase serve --open
  nimbase --db games.db serve --host 0.0.0.0 --port 8080
  nimbase serve --allow-origin https://example.org";

pub const PLOT: &str = "\
Examples:
  nimbase plot nim 3 4 5 -o exercise.png                    # a position
  nimbase plot nim 3 4 5 --moves winning -o key.png         # and its answer key
  nimbase plot grundy --to 1e6 -o grundy.svg                # values against heap size
  nimbase plot wythoff --to 15 --table values -o grid.svg   # a grid of values
  nimbase plot chomp --to 14x14 -o openings.svg             # winning first bites
  nimbase plot chomp --to 3x200 -o three-rows.svg           # P-positions";

pub const QUERY: &str = "\
Examples:
  nimbase query chomp 8x10 --moves winning
  nimbase query grundy 5 8 13 --explain
  nimbase query 'sub(1..3):9 + kayles:1e18 + *3' --format json
  nimbase query kayles:IXIIIIIIIIIII
  nimbase query nim 1 1 3 5 --misere
  nimbase query nim 2 3 5 7 --remoteness
  nimbase query --input games.txt --game nim --format outcome";

pub const REMOVE: &str = "\
Examples:
  nimbase --db games.db remove kayles
  nimbase remove chomp --table p-positions --to 14x14";

pub const SAMPLE: &str = "\
Examples:
  nimbase sample nim --to 15 --heaps 3 --outcome P
  nimbase sample chomp --to 6x8 --outcome N --count 20 --seed 1";

pub const SQL: &str = "\
Tables:
  heap_values(RULESET)      heap, value
  position_values(RULESET)  position, value
  p_positions(RULESET)      position
Functions, which never search, and give NULL for what is not stored:
  outcome(POSITION), grundy(POSITION), best_move(POSITION), xor(A, B, ...)

Examples:
  nimbase sql \"SELECT heap FROM heap_values('grundy') WHERE value = 0\"
  nimbase sql \"SELECT * FROM p_positions('chomp') LIMIT 5\" --format csv
  nimbase sql \"SELECT outcome('nim:3,4,5'), best_move('nim:3,4,5')\" --format json";

pub const SUMMARY: &str = "\
Examples:
  nimbase summary officers kayles
  nimbase --db games.db summary --format csv";

pub const VERIFY: &str = "\
Examples:
  nimbase --db received.db verify          # finds accidental damage
  nimbase --db received.db verify --deep   # finds forgery too; takes as long as a build";
