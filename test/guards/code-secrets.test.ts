// Every value here is made up, and is put together at run time so that no scanner takes it for a real one.
import { expect, test } from 'vitest'
import { leaksIn } from '../../server/src/guards/leaks.ts'

const RANDOM = ['Xk29fj', 'Q8zLm3Pw'].join('')
const CHOSEN = ['Summer', '2024!'].join('')
const found = (file, text) => [...new Set(leaksIn(file, text, [], 0))]

test.each([
  ['app.py', 'password = "@"'],
  ['app.py', "DB_PASS: str = '@'\r\n"],
  ['app.py', 'os.getenv("DB_PASSWORD", "@")'],
  ['app.py', 'if pwd == "@":'],
  ['app.js', "connect({ user: 'me', password: '@' })"],
  ['app.js', "const pass = process.env.SMTP_PASS || '@'"],
  ['app.js', "const dbPass =\n  '@'"],
  ['app.ts', 'private readonly password: string = `@`'],
  ['app.go', 'dbPassword := "@"'],
  ['app.go', 'var password string = "@"'],
  ['app.rs', 'const PASSWORD: &\'static str = "@";'],
  ['App.java', 'source.setPassword("@");'],
  ['App.cs', 'new Connection("Server=db;Password=@;");'],
  ['app.rb', "options['password'] = '@'"],
  ['app.php', "define('DB_PASSWORD', '@');"],
  ['app.php', "['password' => '@']"],
  ['app.c', '#define WIFI_PASSWORD "@"'],
  ['init.sql', "create role app with login password '@';"],
  ['latest/app.js', "// password = '@'"],
])('finds a password in %s: %s', (file, code) => {
  for (const value of [RANDOM, CHOSEN]) expect(found(file, code.replace('@', value))).toEqual([value])
})

test.each(['apiKey: ', 'API_KEY = ', 'clientSecret = ', '"auth_token": '])('finds a key after %s', (name) => {
  for (const value of [RANDOM, `#${RANDOM}`, '3f9c2b7e81d44a6b9c0e5d7a1b2c8e4f'])
    expect(found('src/api.ts', `${name}'${value}'`)).toEqual([value])
})

test.each([
  'test/login.js',
  'src/login.test.ts',
  'test_login.py',
  'login_test.go',
  'LoginTest.java',
  'docs/login.js',
  'examples/login.py',
  'Login.stories.tsx',
  'README.md',
])('leaves the values in %s', (file) => expect(found(file, `password = "${RANDOM}"`)).toEqual([]))

test.each([
  'password = "password123"',
  'password = "Test1234!"',
  'apiKey: "YOUR_API_KEY_1"',
  'password: "Must have 8 Characters!"',
  'password: "errors.Auth2.tooShort"',
  'password = "${Db2Pw}"',
  'password: "^(?=.*[A-Z])[a-z0-9]{8}$"',
  'password: "#login2Field"',
  `password: "$2b$10$${RANDOM}"`,
  `bypass = "${CHOSEN}"`,
  `token = "${CHOSEN}"`,
  `cacheKey = "${RANDOM}"`,
  `publicToken = "${RANDOM}"`,
  `accessToken = "pk.${RANDOM}"`,
  `/**\n * login({ password: '${RANDOM}' })\n */`,
  `def login():\n    """For example:\n    password = '${RANDOM}'\n    """`,
  `#[cfg(test)]\nmod tests {\n  let password = "${RANDOM}";\n}`,
])('leaves %s', (code) => expect(found('src/login.rs', code)).toEqual([]))
