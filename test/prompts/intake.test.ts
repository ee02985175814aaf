// What the CEO is told of the company.
import { expect, test } from 'vitest'
import { promptFor } from '../../server/src/prompts/prompt.ts'
import { record } from './recorded.ts'

const runOf = (id, project, status, reason, tasks = []) => ({
  id,
  project,
  status,
  reason,
  tasks,
  title: `Work ${id}`,
  phase: 'worker',
  progress: 40,
  tokens: 900,
})
const said = (from, text, run, project) => ({ from, text, run, project })

const COMPANY = {
  conversation: [
    said('chairman', 'Add tags', 2, 'Blog'),
    said('report', 'Failed: BlogError', 2, 'Blog'),
    said('chairman', 'Build a catalogue', 3, 'Shop'),
  ],
  projects: [
    { name: 'Shop', lastOrder: 'Catalogue' },
    { name: 'Blog', lastOrder: 'Tags' },
  ],
  runs: [
    runOf(3, 'Shop', 'waiting', 'ShopError', [
      { title: 'List', owner: 'dev', stage: 'check', auto_fixes: 3 },
    ]),
    runOf(2, 'Blog', 'failed', 'BlogError'),
  ],
}

function intake(text, order = {}, more = {}, company: any = COMPANY) {
  const [{ briefing }] = record({}, { text, company }).calls
  return promptFor({
    ...briefing,
    run: { ...briefing.run, ...more, order: { ...briefing.run.order, ...order } },
  })
}

test.each([
  ['Add a search box to it', null, []],
  ['Can you make a todo app?', null, []],
  ['Add a cart', 'Shop', []],
  ['How is it going?', null, ['ShopError', 'BlogError']],
  ['진행 상황 알려줘', null, ['ShopError', 'BlogError']],
  ['How is it going?', 'shop', ['ShopError']],
  ['Why did the blog fail?', null, ['BlogError']],
  ['Try run 2 again', 'Shop', ['BlogError']],
])('"%s", sent to %s, is told of the errors %j', (text, project, errors) => {
  expect(new Set(intake(text, { project }).match(/\w+Error/g))).toEqual(new Set(errors))
})

test('a follow-up is told what was said last, and the projects', () => {
  const prompt = intake('Add a search box to it')
  expect(prompt).toContain('chairman (run 3, "Shop"): Build a catalogue')
  expect(prompt).toContain('"Blog", last order: Tags')
})

test('a question on progress is told how live runs stand', () => {
  expect(intake('Status?')).toMatch(/waiting, 900 tokens, phase worker, 40%[^]*"List": dev, stage check/)
})

const sentence = (en) => [{ en, ko: '' }]
const reported = (run, unproved) => ({
  ...said('report', 'Done. Proved: all of it', run, 'Shop'),
  report: {
    opening: { proved: sentence('Tests pass.'), unproved: sentence(unproved), look: [] },
    findings: ['Tax is rounded twice'],
    summary: `Added a cart. ${'More. '.repeat(2000)}`,
  },
})
const REPORTED = {
  ...COMPANY,
  conversation: [reported(4, 'Older gap'), reported(5, 'Newer gap')],
  runs: [runOf(5, 'Shop', 'done', 'Passed'), runOf(4, 'Shop', 'done', 'Passed')],
}

test('a question is told the latest report once, with its bad news first', () => {
  const prompt = intake('how did that go?', { project: 'Shop' }, {}, REPORTED)
  expect(prompt).toMatch(
    /Not proved: Newer gap\n.*Tax is rounded twice\nSummary: Added a cart[^]*Proved: Tests/,
  )
  expect(prompt).not.toMatch(/Older gap|report \(run|`waiting`|`unverified`/)
  expect(prompt.length).toBeLessThan(6000)
})

test.each([
  ['How did run 4 go?', ['Older gap']],
  ['Add a search box', null],
])('"%s" is told of the gaps %j', (text, gaps) => {
  expect(intake(text, { project: 'Shop' }, {}, REPORTED).match(/\w+er gap/g)).toEqual(gaps)
})

test('an answer that the order follows up is given once', () => {
  const [question, answer] = ['Where is the cart?', `In cart.js. ${'More. '.repeat(1000)}`]
  const conversation = [said('chairman', question, 4, 'Shop'), said('ceo', answer.slice(0, 4000), 4, 'Shop')]
  const prompt = intake(
    'And why?',
    {},
    { answered: [{ said: [question], answer }] },
    { ...COMPANY, conversation },
  )
  expect(prompt.match(/Where is the cart|In cart\.js/g)).toEqual(['Where is the cart', 'In cart.js'])
})

test.each(['Add a cart', 'How is it going?'])('"%s" is no longer after 1,000 runs than after 10', (text) => {
  const after = (count) => {
    const ids = Array.from({ length: count }, (_, index) => 9000 - index)
    const conversation = ids.map((id) => said('chairman', 'x'.repeat(4000), id, 'Blog'))
    const runs = ids.map((id) => runOf(id, 'Blog', 'failed', 'BlogError'))
    return intake(text, {}, {}, { ...COMPANY, conversation, runs }).length
  }
  expect(after(1000) - after(10)).toBeLessThan(20)
})
