/* The benchmark's rules as plain loops: `loops GAME BOUND`. It prints the sum of the values. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A value is among a state's options if its entry holds that state's stamp. */
static unsigned seen[1 << 20], stamp = 1;
static long total;

static void see(int value) { seen[value] = stamp; }

static int mex(void) {
    int value = 0;
    while (seen[value] == stamp) value++;
    stamp++;
    return value;
}

#define HEAPS(moves)                               \
    int *g = calloc(bound + 1, sizeof *g);         \
    for (int n = 0; n <= bound; n++) {             \
        moves;                                     \
        total += g[n] = mex();                     \
    }

static void few(int bound) {
    HEAPS(if (n >= 1) see(g[n - 1]); if (n >= 3) see(g[n - 3]); if (n >= 4) see(g[n - 4]))
}

static void divide(int bound) { HEAPS(for (int d = 2; d <= 6 && n > 0; d++) see(g[n / d])) }

static void squares(int bound) { HEAPS(for (int k = 1; k * k <= n; k++) see(g[n - k * k])) }

static void condition(int bound) {
    HEAPS(for (int k = 1; k <= n; k++) if (k % 3 != n % 3) see(g[n - k]))
}

static void split(int bound) {
    HEAPS(for (int k = 1; k <= n / 2; k++) see(g[n - 2 * k] ^ g[n - k]))
}

static void divisor(int bound) {
    HEAPS(for (int d = 1; d * d <= n; d++) if (n % d == 0) (see(g[n - d]), see(g[n - n / d])))
}

static void no_repeat(int bound) {
    int (*g)[bound + 1] = calloc(bound + 1, sizeof *g);
    for (int n = 0; n <= bound; n++)
        for (int last = 0; last <= bound; last++) {
            for (int k = 1; k <= n; k++)
                if (k != last) see(g[n - k][k]);
            total += g[n][last] = mex();
        }
}

static void doubling(int bound) {
    int (*g)[bound + 1] = calloc(bound + 1, sizeof *g);
    for (int n = 0; n <= bound; n++)
        for (int most = 0; most <= bound; most++) {
            for (int k = 1; k <= n && k <= most; k++) see(g[n - k][2 * k < bound ? 2 * k : bound]);
            total += g[n][most] = mex();
        }
}

static int place(int side, int a, int b, int c, int d) {
#define ORDER(x, y) if (x > y) { int t = x; x = y; y = t; }
    ORDER(a, b) ORDER(c, d) ORDER(a, c) ORDER(b, d) ORDER(b, c)
    return ((a * side + b) * side + c) * side + d;
}

static void two_of_four(int bound) {
    static const int pairs[6][4] = {{0, 1, 2, 3}, {0, 2, 1, 3}, {0, 3, 1, 2},
                                    {1, 2, 0, 3}, {1, 3, 0, 2}, {2, 3, 0, 1}};
    int side = bound + 1, *g = calloc(side * side * side * side, sizeof *g), p[4];
    for (p[3] = 0; p[3] < side; p[3]++)
        for (p[2] = 0; p[2] <= p[3]; p[2]++)
            for (p[1] = 0; p[1] <= p[2]; p[1]++)
                for (p[0] = 0; p[0] <= p[1]; p[0]++) {
                    for (const int *at = pairs[0]; at < pairs[0] + 24; at += 4)
                        for (int x = 0; x < p[at[0]]; x++)
                            for (int y = 0; y < p[at[1]]; y++)
                                see(g[place(side, x, y, p[at[2]], p[at[3]])]);
                    total += g[place(side, p[0], p[1], p[2], p[3])] = mex();
                }
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
#define GAME(name) if (!strcmp(arguments[1], #name)) name(atoi(arguments[2]));
    GAME(few) GAME(divide) GAME(squares) GAME(condition) GAME(split) GAME(divisor)
    GAME(no_repeat) GAME(doubling) GAME(two_of_four)
    printf("%ld\n", total);
}
