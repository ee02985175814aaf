// Nothing here runs on macOS. These check the text that is made for it, and run its shell scripts on this system.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { listeningPorts } from '../../server/src/sandbox/macos/listening.ts'
import { inOwnGroup } from '../../server/src/sandbox/macos/own-group.ts'
import { withStandIns } from '../../server/src/sandbox/macos/stand-ins.ts'
import { isStub } from '../../server/src/sandbox/macos/stubs.ts'
import { profileOf, toolRules } from '../../server/src/sandbox/seatbelt.ts'
import { until } from '../support/company.ts'
import { scratchFolder } from '../support/scratch.ts'
import { put } from './rig.ts'

const NETSTAT = `tcp4  0  0  127.0.0.1.5432  *.*  LISTEN
tcp46  0  0  *.3000  *.*  LISTEN
tcp4  0  0  127.0.0.1.50000  127.0.0.1.5432  ESTABLISHED`
const NETTOP = `,state,
postgres.411,,
tcp4 127.0.0.1:5432<->*:*,Listen,
tcp6 *.3000<->*.*,Listen,
tcp4 127.0.0.1:50000<->127.0.0.1:5432,Established,`

test('the Seatbelt profile hides and opens the right folders, and closes ports last', () => {
  const access = new Map([
    ["/data/it's work", 'write'],
    ['/data', 'hidden'],
  ] as const)
  const profile = profileOf(access, '/private/t', [5432, 3000])
  expect(profile).toMatch(/\(deny file-read\*\s+\(subpath "\/data"\)/)
  expect(profile).toMatch(/\(allow file-write\*\s+\(subpath "\/data\/it's work"\)/)
  expect(profile.split('\n').slice(-2)).toEqual(
    [5432, 3000].map((port) => `(deny network-outbound (remote ip "*:${port}"))`),
  )
})

test("the profile lists a worktree's parents, and opens xcrun's cache and a test browser's service", () => {
  const rules = toolRules('/Users/me/work', '/private/var/folders/a_b/T')
  expect(rules.slice(0, -2)).toEqual(
    ['/Users', '/Users/me'].map((each) => `(allow file-read-data (literal "${each}"))`),
  )
  const [xcrun, browser] = rules.slice(-2).map((rule) => new RegExp(/#"(.*)"/.exec(rule)[1]))
  const files = ['xcrun_db', 'xcrun_db-Ab3x', 'xcrun_db/a', 'tmp.x'].map(
    (name) => `/private/var/folders/a_b/T/${name}`,
  )
  expect(files.filter((file) => xcrun.test(file))).toEqual(files.slice(0, 2))
  const owners = ['org.chromium.Chromium', 'com.google.chrome.for.testing', 'com.google.Chrome']
  expect(owners.filter((owner) => browser.test(`${owner}.MachPortRendezvousServer.596`))).toEqual(
    owners.slice(0, 2),
  )
})

test('ports are taken from a listing that shows our own, and with none no command runs', () => {
  const mac = (netstat, nettop) => (program) => (program.endsWith('netstat') ? netstat : nettop)
  expect(listeningPorts(3000, mac(NETSTAT, ''))).toEqual([5432, 3000])
  expect(listeningPorts(3000, mac('', NETTOP))).toEqual([5432, 3000])
  expect(() => listeningPorts(3000, mac('', ''))).toThrow('cannot be closed')
  expect(() => listeningPorts(4000, mac(NETSTAT, NETTOP))).toThrow('cannot be closed')
})

test("Apple's stubs count as missing until their toolchain is there", () => {
  const onlyCommandLineTools = (program, args) => !program.endsWith('java_home') && args[1] !== 'xcodebuild'
  const files = ['/usr/bin/java', '/usr/bin/xcodebuild', '/usr/bin/make', '/opt/homebrew/bin/java']
  expect(files.filter((file) => isStub(file, {}, 'darwin', onlyCommandLineTools))).toEqual(files.slice(0, 2))
  const JAVA_HOME = scratchFolder()
  expect(isStub('/usr/bin/java', { JAVA_HOME }, 'darwin', () => false)).toBe(true)
  put(path.join(JAVA_HOME, 'bin/java'), '')
  expect(isStub('/usr/bin/java', { JAVA_HOME }, 'darwin', () => false)).toBe(false)
  expect(isStub('/usr/bin/java', {}, 'linux', () => false)).toBe(false)
})

test('with no developer tools, nothing is run that would open the dialog to install them', () => {
  const asked = []
  const fails = (program) => void asked.push(program)
  for (const file of ['/usr/bin/xcrun', '/usr/bin/python3'])
    expect(isStub(file, {}, 'darwin', fails)).toBe(true)
  expect(asked).toEqual(['/usr/bin/xcode-select', '/usr/bin/xcode-select'])
})

test.each([
  ['mktemp -d', /^tmp\.\w{10}$/],
  ['mktemp -dt build', /^build\.\w{10}$/],
  ['mktemp -q -t "my app"', /^my app\.\w{10}$/],
  ['mktemp "$TMPDIR/own.XXXX"', /^own\.\w{4}$/],
])('%s stays in TMPDIR', async (command, name) => {
  const folder = scratchFolder()
  const env = { TMPDIR: folder, PATH: withStandIns(process.env.PATH, 'darwin') }
  const { stdout } = await execa('sh', ['-c', command], { env })
  expect([path.dirname(stdout), path.basename(stdout)]).toEqual([folder, expect.stringMatching(name)])
})

const inGroup = async (group) =>
  (await execa('ps', ['-A', '-o', 'pgid=,state=,args='])).stdout
    .split('\n')
    .filter((line) => new RegExp(`^ *${group} [^Z]`).test(line))
const LEAVES_A_LOOP = 'while :; do sleep 1; done >/dev/null 2>&1 & ps -o pgid= -p $$'

test('what a command leaves running ends with it, and its input and exit code pass through', async () => {
  const [bash, ...args] = inOwnGroup('bash', ['bash', '-c', `${LEAVES_A_LOOP}; cat >&2; exit 3`])
  const { stdout, stderr, exitCode } = await execa(bash, args, {
    input: 'typed',
    reject: false,
    detached: true,
  })
  expect([stderr, exitCode]).toEqual(['typed', 3])
  await until(async () => (await inGroup(Number(stdout))).length === 0)
})

test("after a crash, a command's group still shows the mark without its environment", async () => {
  const note = path.join(scratchFolder(), 'group')
  const [bash, ...args] = inOwnGroup('bash', ['bash', '-c', `${LEAVES_A_LOOP} >${note}; echo; sleep 60`])
  const child = spawn(bash, args, { env: { ...process.env, ECHELON_RUNNER: 'mark-1' }, detached: true })
  await once(child.stdout, 'data')
  child.kill('SIGKILL')
  const group = Number(readFileSync(note, 'utf8'))
  try {
    await until(async () => (await inGroup(group)).some((line) => line.includes('ECHELON_RUNNER=mark-1')))
  } finally {
    process.kill(-group, 'SIGKILL')
  }
})
