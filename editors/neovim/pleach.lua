-- pleach in Neovim 0.7 or later: file types, comments and the language server. Copy it to ~/.config/nvim/plugin/.
--
--   vim.g.pleach_command    The server's command line. The default is { 'pleach', 'lsp' }.
--   vim.g.pleach_filetypes  Further file types to serve: those of `--grammar` and `--rules`.

local languages = {
  stratego = { files = { '*.str', '*.str2' }, comment = '// %s', in_names = { '-', "'" } },
  sdf3 = { files = '*.sdf3', comment = '// %s', in_names = '-' },
  tram = { files = '*.trm', comment = '! %s' },
  rec = { files = '*.rec', comment = '# %s', in_names = "'" },
  ari = { files = '*.ari', comment = '; %s' },
  ag = { files = '*.ag', comment = '-- %s', in_names = "'" },
}

-- A rename reaches only the workspace, so that is the whole repository around the current folder, if there is one.
local function workspace()
  local folder = vim.fn.getcwd()
  while vim.fn.getftype(folder .. '/.git') == '' do
    local parent = vim.fn.fnamemodify(folder, ':h')
    if parent == folder then return vim.fn.getcwd() end
    folder = parent
  end
  return folder
end

local client_id

local function attach(buffer)
  local config = { name = 'pleach', cmd = vim.g.pleach_command or { 'pleach', 'lsp' }, root_dir = workspace() }
  if vim.fn.executable(config.cmd[1]) == 0 then
    vim.notify_once(config.cmd[1] .. ' was not found. Install it, or set vim.g.pleach_command.', vim.log.levels.WARN)
  elseif vim.lsp.start then
    vim.lsp.start(config)
  else -- Neovim 0.7 neither reuses a client nor sets these options.
    config.on_exit = function() client_id = nil end
    client_id = client_id or vim.lsp.start_client(config)
    vim.lsp.buf_attach_client(buffer, client_id)
    vim.bo[buffer].omnifunc = 'v:lua.vim.lsp.omnifunc'
    vim.bo[buffer].tagfunc = 'v:lua.vim.lsp.tagfunc'
  end
end

local group = vim.api.nvim_create_augroup('pleach', {})

for filetype, language in pairs(languages) do
  vim.api.nvim_create_autocmd({ 'BufNewFile', 'BufRead' }, {
    group = group,
    pattern = language.files,
    command = 'setlocal filetype=' .. filetype,
  })
end

vim.api.nvim_create_autocmd('FileType', {
  group = group,
  callback = function(event)
    local language = languages[event.match]
    if language then
      vim.opt_local.commentstring = language.comment
      vim.opt_local.iskeyword:append(language.in_names or {})
    end
    local is_file = vim.bo.buftype == '' and vim.api.nvim_buf_get_name(0) ~= ''
    if is_file and (language or vim.tbl_contains(vim.g.pleach_filetypes or {}, event.match)) then
      attach(vim.api.nvim_get_current_buf())
    end
  end,
})
