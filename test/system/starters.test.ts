import { realpathSync } from 'node:fs'
import { afterAll, expect, test } from 'vitest'
import { runBriefly, runProgram } from '../../server/src/system/run-program.ts'
import { useStarters } from '../../server/src/system/starters.ts'
import { scratchFolder } from '../support/scratch.ts'

const starters = useStarters()
afterAll(() => starters[Symbol.dispose]())

const usual = { cwd: '/', env: { PATH: '/usr/bin:/bin' }, timeoutMs: 60_000 }
const sh = (script, more = {}) => runBriefly('sh', ['-c', script], { ...usual, ...more })
const parent = async () => Number((await sh('echo $PPID')).stdout)

test('one shell starts one program after another, and none inherits from the last', async () => {
  const first = await parent()
  await sh('true', { env: { ...usual.env, LEFT: 'over' }, cwd: '/usr' })
  expect((await sh('echo "$LEFT$(pwd)"')).stdout.toString()).toBe('/\n')
  expect([await parent(), first === process.pid]).toEqual([first, false])
})

test('words, variables and every byte of input and output pass as they do directly', async () => {
  const odd = `-it's "$(exit 9)" \`x\` \\ * ~ %s 한글\n\n`
  const input = Buffer.from(Array.from({ length: 256 }, (_, byte) => (byte + 45) % 256))
  const script = 'cat; printf "%s|" "$@" "$ODD" "$(pwd)"; head -c 300000 /dev/zero; echo said >&2; exit 3'
  const args = ['-c', script, 'sh', odd, '']
  const options = { ...usual, cwd: realpathSync(scratchFolder()), env: { ...usual.env, ODD: odd }, input }
  const [briefly, directly] = [await runBriefly('sh', args, options), await runProgram('sh', args, options)]
  expect(briefly.stdout.equals(directly.stdout)).toBe(true)
  expect(briefly).toMatchObject({ code: 3, stderr: 'said' })
})

test('a program that cannot start, overruns or is killed throws, and the next one runs', async () => {
  await expect(runBriefly('no-such-program', [], usual)).rejects.toMatchObject({ code: 'ENOENT' })
  await expect(sh('true', { cwd: '/no/such/folder' })).rejects.toMatchObject({ code: 'ENOENT' })
  await expect(sh('sleep 60', { timeoutMs: 50 })).rejects.toThrow('timed out')
  await expect(sh('kill -9 $$')).rejects.toThrow('signal 9')
  await expect(sh('kill -9 $PPID')).rejects.toThrow('SIGKILL')
  expect((await sh('echo on')).stdout.toString()).toBe('on\n')
})
