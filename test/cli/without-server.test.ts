import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { BIN } from '../support/company.ts'
import { withoutServer } from './echelon.ts'

test.each([
  [['staus'], 'Did you mean status?'],
  [['show', 'four'], 'its number'],
  [['order', 'x', '--budget', 'lots'], '500k'],
  [['revise', '4'], 'what to change'],
  [['approve', '4x'], "not a run's number"],
  [['project', 'set', 'shop'], 'Name a setting'],
])('%j is a usage error', async (args, advice) => {
  const { echelon } = await withoutServer()
  expect(await echelon(args)).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining(advice),
  })
})

test('a bad setting is named, without a stack', async () => {
  const { echelon } = await withoutServer({ ECHELON_SLOTS: 'many' })
  const { exitCode, stderr } = await echelon(['start'])
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('ECHELON_SLOTS must be')])
  expect(stderr).not.toContain('    at ')
})

test('status says how to start the server, and what is spooled', async () => {
  const { echelon } = await withoutServer()
  await echelon(['order', 'later'])
  const { exitCode, stderr } = await echelon(['status'])
  expect([exitCode, stderr]).toEqual([6, expect.stringMatching(/1 message spooled[^]*echelon start/)])
})

test("another home's server on the port is asked for nothing but its health", async () => {
  const { echelon, port } = await withoutServer()
  const asked = new Set()
  const other = http.createServer((request, response) => {
    asked.add(request.url)
    response.end(JSON.stringify({ status: 'ok', home: 'another' }))
  })
  await once(other.listen(port, '127.0.0.1'), 'listening')
  onTestFinished(() => void other.close())

  expect(await echelon(['status'])).toMatchObject({
    exitCode: 6,
    stderr: expect.stringContaining('ECHELON_PORT'),
  })
  expect((await echelon(['order', 'hello'])).stdout).toContain('spooled')
  expect([...asked]).toEqual(['/health'])
})

test('agents lists the presets', async () => {
  const { echelon } = await withoutServer()
  expect(JSON.parse((await echelon(['agents', '--json'])).stdout)).toContainEqual(
    expect.objectContaining({ id: 'ceo', rank: 'ceo', skills: expect.any(Array) }),
  )
})

test('doctor passes with the server down, and says to start it', async () => {
  const { echelon } = await withoutServer()
  expect(await echelon(['doctor'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Next: echelon start'),
  })
})

test('doctor names an old git and a missing agent CLI', async () => {
  const { echelon, folder, options } = await withoutServer({ ECHELON_ADAPTER: 'claude' })
  writeFileSync(path.join(folder, 'git'), '#!/bin/sh\necho git version 2.9.5\n', { mode: 0o755 })
  options.env.PATH = folder
  const { exitCode, stdout } = await echelon(['doctor', '--json'])
  const failed = JSON.parse(stdout).checks.filter(({ result }) => result === 'fail')
  expect([exitCode, failed.map(({ name }) => name)]).toEqual([1, ['git', 'claude']])
})

test('under an older Node the launcher passes on exit codes and signals', async () => {
  const { options } = await withoutServer()
  // Only the version and its lack of execve are pretended: the bundled Node is really started.
  const older =
    'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"20.0.0"});delete process.execve'
  expect((await execa(process.execPath, ['--import', older, BIN, 'status'], options)).exitCode).toBe(6)

  const reading = execa(process.execPath, ['--import', older, BIN, 'order'], options)
  // More than a pipe holds, so the write ends only once the inner Node is reading.
  await new Promise((resolve) => reading.stdin.write('x'.repeat(700_000), resolve))
  process.kill(reading.pid, 'SIGTERM')
  expect((await reading).exitCode).toBe(143)
})
