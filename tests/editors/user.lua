-- What a scenario of test_neovim.py can do. A scenario that ends without an error has passed.
function wait_for(what, look)
  local found
  local ok = vim.wait(90000, function()
    found = look()
    return found
  end, 20)
  assert(ok, 'waited in vain for ' .. what)
  return found
end

function keys(typed)
  vim.api.nvim_feedkeys(vim.keycode(typed), 'xt', false)
end

function here()
  return vim.fn.expand('%:.') .. ':' .. vim.fn.line('.')
end

function write(text)
  vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split(text, '\n', { trimempty = true }))
  vim.cmd('silent write')
end

function attached()
  return wait_for('the server', function()
    return vim.lsp.get_clients({ name = 'tacit', bufnr = 0 })[1]
  end)
end

--- Waits until some virtual text in this buffer holds `part`.
function drawn(part)
  return wait_for(part, function()
    for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
      if vim.inspect({ mark[4].virt_text, mark[4].virt_lines }):find(part, 1, true) then
        return mark[2] + 1
      end
    end
  end)
end

--- What is drawn above lines, by Tacit's plugin and by Neovim itself.
function lenses_drawn()
  vim.cmd('redraw!')
  return vim.iter(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })):filter(function(mark)
    return vim.inspect(mark[4].virt_lines):find('Also change?', 1, true)
  end):totable()
end

function marks(count)
  wait_for(count .. ' marks', function()
    return #vim.diagnostic.get(nil, { severity = vim.diagnostic.severity.HINT }) == count
  end)
end

function silence()
  wait_for('silence', function()
    return #vim.diagnostic.get() == 0
  end)
end

function told(part)
  wait_for(part, function()
    return vim.fn.execute('messages'):find(part, 1, true)
  end)
end

function will_choose(title)
  vim.ui.select = function(items, options, on_choice)
    on_choice(vim.iter(items):find(function(item)
      return vim.startswith(options.format_item(item), title)
    end))
  end
end

function choose(title)
  will_choose(title)
  keys('gra')
end

function quickfix(title)
  wait_for(title, function()
    return vim.fn.getqflist({ title = 0 }).title:find(title, 1, true)
  end)
  return vim.fn.getqflist()
end

function floating()
  local window = wait_for('a floating window', function()
    return vim.iter(vim.api.nvim_list_wins()):find(function(window)
      return vim.api.nvim_win_get_config(window).relative ~= ''
    end)
  end)
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
  vim.api.nvim_win_close(window, true)
  return table.concat(lines, '\n')
end

function holds(text, part)
  assert(text:find(part, 1, true), ('%q is not in %q'):format(part, text))
end

vim.api.nvim_create_autocmd('VimEnter', {
  callback = vim.schedule_wrap(function()
    local ok, failure = xpcall(assert(loadstring(vim.env.SCENARIO)), debug.traceback)
    io.stdout:write(ok and 'passed' or failure)
    vim.cmd(ok and 'qall!' or 'cquit!')
  end),
})
