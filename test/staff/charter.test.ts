import { expect, test } from 'vitest'
import { isEditedCharter, readCharter } from '../../server/src/staff/agents.ts'
import { PRESETS } from '../../server/src/system/installation.ts'

test('the charter that ships is told from one with rules of the user', () => {
  const shipped = readCharter(PRESETS)
  const charters = [shipped, shipped.replaceAll('\n', '\r\n'), `${shipped}\n- Never use jQuery.`]
  expect(charters.map(isEditedCharter), 'After a change to the charter, update CHARTER_DIGEST').toEqual([
    false,
    false,
    true,
  ])
})
