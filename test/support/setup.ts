// Runs once, before any test.
import { rmSync } from 'node:fs'
import type { TestProject } from 'vitest/node'
import { findProgram } from '../../bin/program.mjs'
import { makeFolder } from '../../scripts/rig/folder.ts'

export function setup(project: TestProject): () => void {
  // The first command would build the bundle anyway. This keeps two workers from both doing so.
  findProgram()
  const folder = makeFolder('tests')
  project.provide('sharedFolder', folder)
  return () => rmSync(folder, { recursive: true, force: true })
}
