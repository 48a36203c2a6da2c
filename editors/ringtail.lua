-- Ringtail's language server in Neovim. Copy this file to ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { sld = "scheme", sls = "scheme", sps = "scheme" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = "scheme",
  callback = function(event)
    local config = { name = "ringtail", cmd = { "ringtail", "lsp" }, root_dir = vim.fn.getcwd() }
    if vim.lsp.start then
      vim.lsp.start(config)
    else -- Neovim 0.7
      vim.g.ringtail_client = vim.g.ringtail_client or vim.lsp.start_client(config)
      vim.lsp.buf_attach_client(event.buf, vim.g.ringtail_client)
    end
    if vim.lsp.inlay_hint then
      vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
    end
  end,
})
