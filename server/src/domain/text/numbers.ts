/** English and Korean group digits alike. */
export function figure(value: number): string {
  return value.toLocaleString('en-US')
}

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`
}
