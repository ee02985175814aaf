import { expect, test } from 'vitest'
import { requestText } from '../../server/src/cli/views/request.ts'
import { NO_SETTINGS } from '../../server/src/domain/projects/project.ts'
import { languageOf } from '../../server/src/pipeline/phrases/language.ts'
import { parseStoredRun } from '../../server/src/pipeline/stored/format.ts'
import { checks, fail, first, OPERATION } from './script.ts'
import { Simulator } from './simulator.ts'

const hops = (sim) => sim.posts('sitrep').map(({ payload: { hop, from, to } }) => `${hop} ${from} > ${to}`)

test('four hops carry the facts, whatever the summaries say', () => {
  const sim = new Simulator({
    ...OPERATION,
    check_task: first(checks(() => 'failed')),
    report: () => ({ summary: 'Flawless.' }),
  }).approve()
  expect(hops(sim)).toEqual([
    '1 backend-dev > backend-lead',
    '1 frontend-dev > frontend-lead',
    '2 backend-lead > cto',
    '2 frontend-lead > cto',
    '3 cto > ceo',
  ])
  const files = sim.run.tasks.map(({ key }) => `file-${key}`)
  expect(sim.posts('sitrep').at(-1).payload).toMatchObject({ files, auto_fixes: 1, tokens: 5000 })
  expect(sim.report).toMatchObject({
    summary: 'Flawless.',
    files,
    auto_fixes: 1,
    checks: [{ command: 'test backend' }, { command: 'test frontend' }],
    tokens: sim.calls.length * 1000,
    cost_usd: sim.calls.length * 0.25,
    seconds: sim.clock / 1000,
    merge_command: 'git -C /projects/shop merge echelon/run-7',
  })
})

test('only a hop with several reports makes a call', () => {
  expect(new Simulator(OPERATION).approve().jobs('report')).toMatchObject([
    { step: { agent: 'cto', hop: 3 } },
  ])
})

test('a summary that cannot be had does not hold up the report', () => {
  const { report } = new Simulator({ ...OPERATION, report: () => fail('error') }).approve()
  expect(report).toMatchObject({ status: 'done', summary: 'backend-dev built it\n\nfrontend-dev built it' })
})

test('a Korean order is answered in Korean', () => {
  const sim = new Simulator({}, { text: 'StreamApp에 검색창을 추가해줘' }).play()
  expect(sim.row.reason).toBe('계획 승인을 기다립니다.')
  expect(sim.posts('approval_request')[0].content).toMatch(/^계획: /)
  expect(sim.approve().posts('report')[0].content).toMatch(/^완료\. .*검사 1개/)
})

test.each([
  [
    '동영상 스트리밍 앱 만들어줘. iOS 최소 버전 14. 프로젝트명: StreamApp, 패키지: com.jupond.streamapp',
    'ko',
  ],
  ['Change the greeting on the landing page to 안녕', 'en'],
  ['1234', 'en'],
])('the language of "%s" is %s', (text, language) => {
  expect([languageOf(text), languageOf(text.normalize('NFD'))]).toEqual([language, language])
})

test('a run stored by a newer version is refused', () => {
  const { stored } = new Simulator()
  expect(() => parseStoredRun({ ...stored, version: stored.version + 1 })).toThrow(/Upgrade Echelon/)
})

test('the setup command is listed with the checks, and not counted as one', () => {
  const sim = new Simulator({ plan: first({ settings: { ...NO_SETTINGS, setup: 'npm ci' } }) }).approve()
  expect(sim.report.checks.map(({ is_setup }) => is_setup)).toEqual([true, undefined])
  expect(sim.report.reason).toContain('and 1 check passed')
  expect(sim.report.proofs[0].detail).toBe('1 check passes.')
})

test("the card of a plan's only action claims no work", () => {
  const actions = [{ command: 'git push', reason: 'Ordered' }]
  const sim = new Simulator({ plan: first({ tasks: [], actions }) }).approve()
  const text = requestText({ ...sim.posts('approval_request').at(-1), msg_type: 'approval_request' })
  expect(text).toMatch(/\n\nThis run changes no file\.(\n|$)/)
})
