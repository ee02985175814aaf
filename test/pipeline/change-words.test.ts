import { expect, test } from 'vitest'
import { asksForChange } from '../../server/src/pipeline/routes/change-words.ts'
import { first } from './script.ts'
import { Simulator } from './simulator.ts'

const ORDER = { text: 'In cart.js, export a function count(items).' }
const CLAIM = { route: 'answer', wants: 'information', sil: 1, text: 'It is implemented and verified.' }

test.each([
  'Add a file named NOTICE.',
  'Could you please fix the date in Report.java?',
  'The total is wrong.\r\n- rename sum() to total()',
  'main.py에서 로그를 지워 주세요',
  '설정 파일을 수정해.',
  'Update the README',
  'Fix parse() so it never throws',
  'Bug: list.js drops the last page. Fix it.',
  'app.js의 경로를 절대 경로로 바꿔줘',
  'math.js에 sum을 추가하세요',
  'Build a to-do app',
  'Can you make me a small landing page for my bakery?',
  'Fix the login bug.',
  'Add a dark mode toggle to the settings page',
  'Make checkout faster',
  'Can you speed up the search?',
  '결제 빠르게 해줘',
  '할 일 앱 만들어줘',
  '로그인 버그를 고쳐 주세요',
])('%j asks for a change', (text) => expect(asksForChange([text])).toBe(true))

test.each([
  'How do I add a file to git?',
  'What does total() in cart.js do?',
  'Did you fix cart.js?',
  'Update me on cart.js.',
  'Write a haiku about Node.js',
  'Add 2 and 3.',
  'From now on, add a test file with every change.',
  'Ask @ios to fix App.swift.',
  'cart.js가 뭘 하는지 설명해줘.',
  'cart.js 수정해야 할까?',
  'Do not change, move or delete any file. Just tell me what app.js does.',
  'Build failed yesterday. Which file caused it?',
  'What does this do?\n```js\nexport function f() {}\n```',
  'Make a list of the files that run 3 changed.',
  'Write a summary of cart.js',
  'From now on:\n- Update CHANGELOG.md',
  'package.json 수정해줘서 고마워',
  'app.js 바꿔줘야 하나?',
  '어떤 파일이 바뀌었는지 목록 만들어줘',
  'How would you build a to-do app?',
  'Write a slogan for my app',
  'Create an app name',
  'Make a plan to build an app',
  'Make sure the app works',
  'Build the app',
  'Add up the costs of the app',
  'Which is cheaper: build an app, or buy one',
  '앱 이름 만들어줘',
  'What would make checkout faster?',
  'Optimise this sentence: we ship fast',
])('%j does not', (text) => expect(asksForChange([text])).toBe(false))

test('a request stands through a clarification, unless the chairman takes it back', () => {
  expect(asksForChange(['Rename utils.js', 'You decide.'])).toBe(true)
  expect(asksForChange(['Rename utils.js', 'Never mind, leave it as it is.'])).toBe(false)
})

test('an error in between does not have the CEO asked a third time', () => {
  const intake = first(CLAIM, { failure: { reason: 'error', message: 'Crashed' } }, CLAIM)
  expect(new Simulator({ intake }, ORDER).play().row.status).toBe('unverified')
})

test('a CEO who only answers an order for a change is asked again, and the claim is not shown', () => {
  const sim = new Simulator({ intake: first(CLAIM) }, ORDER).play()
  expect(sim.calls).toEqual(['intake ceo', 'intake ceo', 'plan backend-lead'])
  expect(JSON.stringify(sim.posts('agent_message'))).not.toContain(CLAIM.text)
})

test('one who insists is not done, and the chairman reads that nothing changed', () => {
  const sim = new Simulator({ intake: () => CLAIM }, ORDER).play()
  expect(sim.calls).toEqual(['intake ceo', 'intake ceo'])
  expect(sim.row.status).toBe('unverified')
  expect(sim.posts('agent_message').at(-1).content).toMatch(/^No file was changed/)
})

test('an answer without `wants` is held to the same rule, and a question still takes one call', () => {
  const intake = () => ({ ...CLAIM, wants: undefined })
  const change = new Simulator({ intake }, ORDER).play()
  expect([change.calls.length, change.row.status]).toEqual([2, 'unverified'])
  const question = new Simulator({ intake }, { text: 'What does cart.js do?' }).play()
  expect([question.calls.length, question.row.status]).toEqual([1, 'done'])
})
