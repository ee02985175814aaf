// macOS keeps `java`, `xcodebuild` and others in /usr/bin even with no JDK or Xcode. Such a stub only fails.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { Variables } from '../../domain/environment.ts'

const JAVA = /^\/usr\/bin\/javac?$/
const XCODE = /^\/usr\/bin\/(xcrun|xcodebuild|swiftc?|clang(\+\+)?|gcc|g\+\+|cc|make|python3|pip3)$/

type Succeeds = (program: string, args: string[], env: Variables) => boolean

const exitsWell: Succeeds = (program, args, env) =>
  spawnSync(program, args, { env, stdio: 'ignore', timeout: 10_000 }).status === 0

export function isStub(
  file: string,
  env: Variables,
  platform: string = process.platform,
  succeeds: Succeeds = exitsWell,
): boolean {
  if (platform !== 'darwin') return false
  if (JAVA.test(file)) {
    const isNamed = !!env.JAVA_HOME && existsSync(path.join(env.JAVA_HOME, 'bin', path.basename(file)))
    return !isNamed && !succeeds('/usr/libexec/java_home', [], env)
  }
  const tool = XCODE.exec(file)?.[1]
  if (tool === undefined) return false
  // With no developer tools at all, `xcrun` would open a dialog that offers to install them.
  if (!succeeds('/usr/bin/xcode-select', ['-p'], env)) return true
  return tool !== 'xcrun' && !succeeds('/usr/bin/xcrun', ['--find', tool], env)
}
