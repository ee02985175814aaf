// Which calls `doctor --live` makes, and what they will cost.
import { loadAdapter } from '../../../adapters/registry.ts'
import type { Billing } from '../../../domain/company/billing.ts'
import { billingLines } from '../../../domain/text/billing.ts'
import { counted, figure } from '../../../domain/text/numbers.ts'
import type { InUse } from '../adapters.ts'
import { type ShapeName, SHAPES } from './shapes.ts'

/** An example, since no CLI tells its prices beforehand. Nearly all of these tokens are input. */
const DOLLARS_A_MILLION = 5

export interface Target extends InUse {
  label: string
  shapes: ShapeName[]
}

/** Each model gives a reply. The other shapes depend on the adapter, so each adapter is asked for them once. */
export async function targetsOf(inUse: InUse[]): Promise<Target[]> {
  const targets: Target[] = []
  for (const [name, uses] of Map.groupBy(inUse, ({ settings }) => settings.name)) {
    const adapter = await loadAdapter(name)
    const byModel = [...Map.groupBy(uses, ({ settings, rank }) => adapter.modelFor(settings, rank))]
    const worker = Math.max(
      0,
      byModel.findIndex(([, each]) => each.some(({ rank }) => rank === 'worker')),
    )
    for (const [index, [model, [use]]] of byModel.entries()) {
      // A program of the user's has no shell and no conversation of Echelon's.
      const wanted = {
        reply: true,
        tool: name !== 'command' && index === worker,
        interrupt: index === 0,
        resume: name !== 'command' && index === 0,
      }
      const shapes = (Object.keys(SHAPES) as ShapeName[]).filter((shape) => wanted[shape])
      if (use) targets.push({ ...use, label: model ? `${name} (${model})` : name, shapes })
    }
  }
  return targets
}

export function costText(targets: Target[], billings: Billing[]): string {
  const shapes = targets.flatMap((target) => target.shapes.map((name) => SHAPES[name]))
  const [usual, cap] = (['usual', 'cap'] as const).map((key) =>
    shapes.reduce((sum, shape) => sum + shape[key], 0),
  ) as [number, number]
  const price = (tokens: number): string => `$${((tokens * DOLLARS_A_MILLION) / 1e6).toFixed(2)}`
  const pays = (...payers: Billing['payer'][]): boolean =>
    billings.some(({ payer }) => payers.includes(payer))
  return [
    `This makes ${counted(shapes.length, 'real call')}:`,
    ...targets.map(({ label, shapes: names }) => `  ${label}: ${names.join(', ')}`),
    `They should cost about ${figure(usual)} tokens, and are stopped at ${figure(cap)}.`,
    pays('key', 'account', 'cloud') &&
      `At $${DOLLARS_A_MILLION} a million tokens, that is about ${price(usual)}, and ${price(cap)} at the limit.`,
    pays('subscription') &&
      'On a subscription they count against its limits. If it is used up and you have credits, one reply may spend some.',
    ...billingLines('en', billings),
  ]
    .filter(Boolean)
    .join('\n')
}
