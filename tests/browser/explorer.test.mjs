// The explorer in real Chromium. `cargo build` comes first. $SCREENSHOTS names a folder for pictures.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { chromium } from 'playwright-core';

const PROGRAM = resolve(process.env.NIMBASE ?? 'target/debug/nimbase');
const MARKUP = '<img src=x onerror=alert(1)></script>';
const DEVICES = {
  desktop: { viewport: { width: 1200, height: 760 } },
  phone: { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 },
};
/** The computer would search too long for a test from these examples. */
const SMALLER = { 'cram:5x7': 'cram:3x4', 'node-kayles:3x8': 'node-kayles:3x4' };
const NOT_STORED = /^(graph\(fib\)|\w+-kayles\(g\))/;
const FURTHER = ['kayles:IIXIII + chomp:2x3 + nim:2,2', 'sub(1..n/2):12', 'rule((n, last) -> (n - k, k) for k in 1..n if k != last):6,0'];

const folder = mkdtempSync(join(tmpdir(), 'nimbase-'));
const nimbase = (...words) => execFileSync(PROGRAM, ['--db', 'games.db', ...words], { cwd: folder, stdio: 'pipe' });
let server, base, browser;

before(async () => {
  writeFileSync(join(folder, 'g.csv'), `from,to\nstart,${MARKUP}\nstart,end\n${MARKUP},end\n`);
  writeFileSync(join(folder, 'ring.csv'), 'from,to\na,b\nb,a\n');
  writeFileSync(join(folder, 'path.csv'), 'from,to\na,b\nb,c\nc,d\nd,e\n');
  nimbase('build', 'graph(g)', '--edges', 'g.csv');
  nimbase('build', 'graph(ring)', '--edges', 'ring.csv', '--cycles');
  nimbase('build', 'arc-kayles(path)', '--edges', 'path.csv');
  nimbase('build', 'grundy', '--to', '500');
  nimbase('pack', '-o', 'packed.db', '--title', 'Small games', '--author', MARKUP);
  server = spawn(PROGRAM, ['--db', 'packed.db', 'serve', '--port', '0', '--time-limit', '20'], { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  [base] = await once(createInterface(server.stdout), 'line');
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
});

after(async () => {
  await browser?.close();
  server?.kill();
  rmSync(folder, { recursive: true });
});

/** Runs a visit, and fails it on any error of the script, breach of the policy, dialog or foreign request. */
async function visit(device, use) {
  const page = await browser.newPage(DEVICES[device]);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('console', (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => request.url().startsWith(base) || request.url().startsWith('file:') || faults.push(request.url()));
  try {
    await use(page);
  } finally {
    await page.close();
  }
  assert.deepEqual(faults, []);
}

const settled = (page) => page.waitForSelector('.status strong:not(:has(.spinner))');
const heading = (page, text) => page.getByRole('heading', { level: 1, name: text, exact: true }).waitFor();
const status = (page, text) => page.locator('.status', { hasText: text }).waitFor();

async function open(page, state) {
  await page.goto(`${base}?${new URLSearchParams(state)}`);
  await settled(page);
}

async function picture(page, name) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth), `${name} is too wide`);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name.replace(/\W+/g, '-')}.png`) });
}

/** Makes a move by a click on the board. Which one depends on the turn alone. */
async function moveOnBoard(page, device, turn) {
  const [made, spots] = [await page.locator('.history li').count(), page.locator('.spot')];
  const press = (target) => (device === 'phone' ? target.tap() : target.click());
  const old = await page.$('.boards');
  await press(spots.nth((7 * turn + 3) % await spots.count()));
  // A spot that fits several moves, or a first tap, leaves a choice below the board.
  const choice = await old.evaluateHandle((boards) => boards.parentElement.querySelector('.chooser button'));
  if (choice.asElement()) await press(choice.asElement());
  else assert.equal(device, 'desktop', 'a first tap only shows the move');
  await page.locator('.history li').nth(made).waitFor({ state: 'attached' });
  await settled(page);
}

async function playToTheEnd(page, device) {
  for (let turn = 0; await page.locator('.spot').count() > 0; turn += 1) await moveOnBoard(page, device, turn);
  await status(page, /No move is left|is a draw/);
}

for (const device of Object.keys(DEVICES)) {
  test(`every game is played to its end by clicks on a ${device}`, () => visit(device, async (page) => {
    const games = await (await fetch(`${base}api/rulesets`)).json();
    const starts = games.map(({ examples: [start] }) => SMALLER[start] ?? start).filter((start) => !NOT_STORED.test(start));
    assert.ok(starts.length >= 15 && starts.includes('graph(g):start'));
    const only = new RegExp(process.env.GAMES ?? '');
    for (const position of [...starts, ...FURTHER].filter((start) => only.test(start))) {
      await open(page, { position });
      await picture(page, `${device} ${position}`);
      await open(page, { position, mode: 'play', opponent: 'person' });
      await playToTheEnd(page, device).catch((error) => assert.fail(`${position}: ${error.message}`));
    }
  }));

  test(`the front page and the tables fit a ${device}`, () => visit(device, async (page) => {
    await page.goto(base);
    await page.waitForFunction(() => document.querySelector('.cards img')?.naturalWidth > 0);
    await page.waitForLoadState('networkidle');
    await picture(page, `${device} front`);
    await page.getByRole('link', { name: 'Tables' }).click();
    await page.locator('.credit', { hasText: `By: ${MARKUP}` }).waitFor();
    await page.getByLabel('Find a game').fill('grundy');
    await page.getByText('Plot', { exact: true }).click();
    await page.locator('.plot').waitFor();
    await picture(page, `${device} tables`);
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name: 'CSV' }).click()]);
    assert.equal(download.suggestedFilename(), 'grundy.csv');
    assert.equal(await download.failure(), null);
  }));
}

test('a move is shown before the click, and the URL is the state', () => visit('desktop', async (page) => {
  await open(page, { position: 'chomp:4x7' });
  await status(page, 'The player to move wins');
  const crosses = page.locator('.boards path[stroke="#d55e00"]');
  assert.equal(await crosses.count(), 0);
  await page.locator('.spot.win').hover();
  assert.equal(await crosses.count(), 2);
  await picture(page, 'explorer');
  await page.locator('.spot.win').click();
  await status(page, 'The player to move loses');
  await page.reload();
  await status(page, 'The player to move loses');
  await page.goBack();
  await heading(page, 'chomp:4x7');
  await page.getByText('Explain', { exact: true }).click();
  await page.locator('pre', { hasText: /chomp/ }).waitFor();
}));

test('a domino is two clicks, and a lone pin a repeated one', () => visit('desktop', async (page) => {
  await open(page, { position: 'cram:2x2' });
  await page.locator('.spot').nth(0).click();
  await page.locator('.spot').nth(1).click();
  await page.locator('.history', { hasText: 'covers row 1, column 1 and' }).waitFor();
  await open(page, { position: 'kayles:3' });
  await page.locator('.spot').first().click();
  await picture(page, 'choice');
  await page.locator('.spot').first().click();
  await heading(page, 'kayles:2');
}));

test('a mistake is explained beside its box, and misère play is a switch', () => visit('desktop', async (page) => {
  await open(page, { position: 'nim:1' });
  await page.getByLabel('Misère').check();
  await status(page, 'The player to move loses');
  await page.getByLabel('Any position').fill('chmop:4x7');
  await page.keyboard.press('Enter');
  await page.locator('#mistake', { hasText: 'chomp' }).waitFor();
  await page.getByLabel('Type a move').fill('take 9');
  await page.keyboard.press('Enter');
  await page.locator('main .mistake', { hasText: 'not a legal move' }).waitFor();
}));

test('a huge game takes typed moves, and an unknown one says so', () => visit('desktop', async (page) => {
  await open(page, { position: 'nim:1e12,5' });
  await picture(page, 'huge');
  await page.getByLabel('Type a move').fill('1: take 999999999995');
  await page.keyboard.press('Enter');
  await heading(page, 'nim:5,5');
  await open(page, { position: 'grundy:1e15' });
  await status(page, 'It is not known who wins');
  await picture(page, 'unknown');
}));

test('the keyboard alone plays', () => visit('desktop', async (page) => {
  await open(page, { position: 'nim:3,5' });
  await page.keyboard.press('Space');
  await heading(page, 'nim:3,3');
  await settled(page);
  while (!await page.evaluate(() => document.activeElement.matches('.spot'))) await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await heading(page, 'nim:1,3');
  assert.ok(await page.evaluate(() => document.activeElement.matches('.spot')));
}));

/** From Nim 1,2, taking the 1 throws the win away. */
async function slipAndReview(page) {
  assert.equal(await page.locator('.badge, .moves .sign').count(), 0);
  await page.getByRole('button', { name: 'Hint' }).click();
  await status(page, 'You can win: take 1 from 2');
  await page.locator('.spot').first().click();
  await status(page, 'The computer wins');
  await page.locator('.remark', { hasText: 'Move 1 threw away a win' }).waitFor();
  await picture(page, 'review');
  await page.getByRole('button', { name: 'Undo' }).click();
  await heading(page, 'nim:1,2');
  await page.getByLabel('Who starts').selectOption('computer');
  await heading(page, 'nim:1,1');
}

test('play hides the answers, and has hints, undo and a review', () => visit('desktop', async (page) => {
  await open(page, { position: 'nim:1,2', mode: 'play' });
  await slipAndReview(page);
}));

test('names stay text', () => visit('desktop', async (page) => {
  nimbase('play', 'graph(g):start', '-o', 'names.html');
  for (const url of [`${base}?position=graph(g):start`, pathToFileURL(join(folder, 'names.html')).href]) {
    await page.goto(url);
    await page.locator('.moves button', { hasText: MARKUP }).click();
    await page.locator('h1', { hasText: MARKUP }).waitFor();
    assert.equal(await page.locator('main img').count(), 0);
  }
}));

test('one file plays without a server', () => visit('desktop', async (page) => {
  const load = async (...position) => {
    const file = join(folder, `${position.join('').replace(/\W/g, '')}.html`);
    nimbase('play', ...position, '-o', file);
    await page.goto(pathToFileURL(file).href);
    await settled(page);
    return file;
  };
  await page.context().setOffline(true);
  await load('nim:1,2');
  await slipAndReview(page);
  await load('nim:1', '--misere');
  await page.locator('.spot').click();
  await status(page, 'The computer wins');
  await load('graph(ring):a');
  await playToTheEnd(page, 'desktop');
  await status(page, 'is a draw');
  assert.ok(statSync(await load('chomp:4x7')).size < 2e6);
  await picture(page, 'standalone');
  await page.getByLabel('Opponent').selectOption('easy');
  await playToTheEnd(page, 'desktop');
  await page.reload();
  await status(page, 'No move is left');
}));
