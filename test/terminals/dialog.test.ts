// The ends of screens as Claude Code draws them.
import { expect, test } from 'vitest'
import { dialogHasKeys } from '../../server/src/terminals/dialog.ts'

const box = (typed: string, footer: string) =>
  `${'─'.repeat(40)}\n❯ ${typed}\n${'─'.repeat(40)}\n  ${footer}\n\n`

test.each([
  ['a free answer', '    2. Black\n  ❯ 3. Type something else\n  enter to submit · esc to cancel \n\n'],
  ['a choice with no footer', '  1. Yes\n❯ 2. Tell Claude what to change\n     shift+tab to approve'],
  ['a path', '❯ /add-dir\n  Directory path\n  > ../other-project\n  enter to add · esc to cancel'],
  ['a search', '  ⌕ type to search\n  ctrl+a to show all projects · esc to close'],
])('mail is kept from %s', (_, screen) => expect(dialogHasKeys(screen)).toBe(true))

test.each([
  ['is idle', box('', '? for shortcuts')],
  ['works', box('', 'esc to interrupt')],
  ['was given a list', `❯ 1. Fix it\n● Press esc to cancel\n${box('', '? for shortcuts')}`],
])('mail goes to an agent that %s', (_, screen) => expect(dialogHasKeys(screen)).toBe(false))
