;;; pleach.el --- Modes and Eglot for pleach's languages  -*- lexical-binding: t -*-

;;; Commentary:

;; A major mode for each of Stratego, SDF3, Tram, REC, ARI and attribute
;; grammars.  They all derive from `pleach-mode', in which Eglot runs
;; `pleach-command'.

;;; Code:

(defcustom pleach-command '("pleach" "lsp")
  "The command line of the language server."
  :type '(repeat string)
  :group 'languages)

(define-derived-mode pleach-mode prog-mode "pleach"
  "The parent of the modes for pleach's languages."
  (setq font-lock-defaults '(nil)))

(defmacro pleach--define-mode (language files comment syntax &rest rules)
  "Define `pleach-LANGUAGE-mode' for the names that match FILES.
COMMENT starts a line comment.  SYNTAX pairs strings of characters with their
syntax descriptors, and RULES are for `syntax-propertize-rules'."
  (declare (indent 3))
  (let ((mode (intern (format "pleach-%s-mode" (downcase language)))))
    `(progn
       (define-derived-mode ,mode pleach-mode ,language
         (setq-local comment-start ,(concat comment " "))
         (pcase-dolist (`(,characters . ,descriptor) '(("\n" . ">") ,@syntax))
           (mapc (lambda (each) (modify-syntax-entry each descriptor)) characters))
         ,@(and rules `((setq-local syntax-propertize-function (syntax-propertize-rules ,@rules)))))
       (put ',mode 'eglot-language-id ,(downcase language))
       (add-to-list 'auto-mode-alist '(,files . ,mode)))))

(pleach--define-mode "Stratego" "\\.str2?\\'" "//"
  (("/" . ". 124") ("*" . ". 23b") ("-'" . "_") ("$%&+<=>|" . "."))
  ("\\(?:^\\|[^[:alnum:]_']\\)\\('\\)\\(?:\\\\.\\|[^'\n]\\)\\('\\)" (1 "\"") (2 "\"")))

(pleach--define-mode "SDF3" "\\.sdf3\\'" "//"
  (("/" . ". 124") ("*" . ". 23b") ("$%&+<=>|" . ".")))

(pleach--define-mode "Tram" "\\.trm\\'" "!"
  (("!" . "<") ("\"\\=<>" . ".") (".@" . "_"))
  ("\\('\\).\\('\\)" (1 "\"") (2 "\"")))

(pleach--define-mode "REC" "\\.rec\\'" "#"
  (("#" . "<") ("'\"" . "_") ("-=<>" . ".")))

(pleach--define-mode "ARI" "\\.ari\\'" ";"
  ((";" . "<") ("|" . "\"") ("\\" . "_")))

;; Without the space, `--' may be C++'s decrement.
(pleach--define-mode "AG" "\\.ag\\'" "--"
  (("/" . ". 124") ("*" . ". 23b") ("-$%&+<=>|" . "."))
  ("\\(?:^\\|\\s-\\)\\(-\\)-+\\(?:\\s-\\|$\\)" (1 "<"))
  ("\\(?:^\\|[^[:alnum:]_']\\)\\('\\)\\(?:\\\\.\\|[^'\n]\\)\\('\\)" (1 "\"") (2 "\"")))

(defvar eglot-server-programs)
(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs
               (cons '(pleach-stratego-mode pleach-sdf3-mode pleach-tram-mode
                       pleach-rec-mode pleach-ari-mode pleach-ag-mode)
                     (lambda (&rest _) pleach-command))))

(provide 'pleach)
;;; pleach.el ends here
