import { Command } from 'commander'
import { Problem } from '../domain/problem.ts'

const program = new Command('echelon')
program.command('start').action(async () => (await import('./commands/start.ts')).start())
try {
  await program.parseAsync()
} catch (error) {
  console.error(error instanceof Problem ? error.message : error)
  process.exit(1)
}
