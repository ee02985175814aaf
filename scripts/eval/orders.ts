import { Problem } from '../../server/src/domain/problem.ts'
import { CHANGES } from './changes.ts'
import { FEATURES } from './features.ts'
import type { Order } from './order.ts'
import { QUESTIONS } from './questions.ts'

export const ORDERS: Order[] = [...QUESTIONS, ...CHANGES, ...FEATURES]

export function selectOrders(ids: string[]): Order[] {
  return [...new Set(ids)].map((id) => {
    const order = ORDERS.find((each) => each.id === id)
    if (order) return order
    throw new Problem(`There is no order "${id}". Choose from ${ORDERS.map((each) => each.id).join(', ')}.`)
  })
}
