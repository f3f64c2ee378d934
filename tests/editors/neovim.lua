-- Edits a Stratego program in Neovim with the shipped plugin and the real server, $PLEACH. It runs in an empty folder.

local pleach = assert(os.getenv('PLEACH'), 'PLEACH is not set')
local plugin = debug.getinfo(1, 'S').source:match('^@(.*)tests/editors/') .. 'editors/neovim/pleach.lua'

-- In UTF-8, in UTF-16 and in characters, what follows this string is at three different columns.
local accents = '"é → 𝛑"'

local function program(name, call)
  return {
    ['main.str'] = {
      'module main',
      'imports libstratego-lib numbers',
      'strategies',
      ('  main = !(%s, <map(%s)> [1, 2], <%s> 5) // not this double'):format(accents, call or name, name),
    },
    ['numbers.str'] = {
      'module numbers',
      'imports libstratego-lib',
      'rules',
      ('  /* %s */ %s: n -> <add> (n, n)'):format(accents, name),
      '  double-all = map(' .. name .. ')',
    },
  }
end

local function check(what, found, expected)
  local message = ('%s: %s, and not %s'):format(what, vim.inspect(found), vim.inspect(expected))
  assert(vim.deep_equal(found, expected), message)
end

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 5), 'gave up waiting for ' .. what)
end

local function run_program()
  local output = vim.fn.system({ pleach, 'run', 'main.str', '--engine', 'vm' })
  check('the status of pleach run after ' .. output, vim.v.shell_error, 0)
  return output
end

local function text_at_cursor()
  return vim.api.nvim_get_current_line():sub(vim.api.nvim_win_get_cursor(0)[2] + 1)
end

local function move_to(word)
  vim.cmd('hide edit main.str')
  vim.api.nvim_win_set_cursor(0, { 4, vim.fn.getline(4):find(word, 1, true) - 1 })
end

local function jump_from(word)
  move_to(word)
  local origin = vim.api.nvim_get_current_buf()
  vim.lsp.buf.definition()
  wait_for('the definition of ' .. word, function() return vim.api.nvim_get_current_buf() ~= origin end)
  if vim.bo.buftype == 'quickfix' then vim.cmd('cclose | cfirst') end -- There are several definitions.
end

local function test()
  vim.g.pleach_command = { pleach, 'lsp' }
  dofile(plugin)
  for file, lines in pairs(program('double', 'duoble')) do vim.fn.writefile(lines, file) end

  vim.cmd('edit main.str')
  check('the file type and comment', { vim.bo.filetype, vim.bo.commentstring }, { 'stratego', '// %s' })
  wait_for('a diagnostic', function() return #vim.diagnostic.get(0) > 0 end)
  local diagnostics = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
  check('the number of errors', #diagnostics, 1)
  local line, first, last = diagnostics[1].lnum, diagnostics[1].col, diagnostics[1].end_col
  check('the marked text', vim.fn.getline(line + 1):sub(first + 1, last), 'duoble')

  -- The file on disk keeps the mistake, so only the buffer can have told the server of this edit.
  vim.api.nvim_buf_set_text(0, line, first, line, last, { 'double' })
  wait_for('the diagnostic to go', function() return #vim.diagnostic.get(0) == 0 end)
  vim.cmd('write')
  local result = run_program()
  check('the result', result, '(' .. accents .. ',[2,4],10)\n')

  jump_from('map')
  assert(text_at_cursor():find('^map%('), 'not at the definition of map: ' .. text_at_cursor())
  check('the module of map', vim.fn.search('^module collection/list/common$', 'nw') > 0, true)

  jump_from('double')
  check('the definition', { vim.fn.expand('%:t'), text_at_cursor() }, { 'numbers.str', 'double: n -> <add> (n, n)' })

  -- The rename must reach a file that is not open.
  move_to('double')
  vim.cmd('bwipeout numbers.str')
  vim.lsp.buf.rename("twice-over'")
  wait_for('the rename', function() return vim.bo.modified end)
  vim.cmd('wall')
  for file, lines in pairs(program("twice-over'")) do check(file, vim.fn.readfile(file), lines) end
  check('the result after the rename', run_program(), result)

  move_to('over')
  check('the word at the cursor', vim.fn.expand('<cword>'), "twice-over'")
end

local passed, failure = xpcall(test, debug.traceback)
io.stderr:write(passed and '\nNeovim: passed\n' or '\nNeovim: ' .. failure .. '\n')
vim.cmd(passed and 'qall!' or 'cquit')
