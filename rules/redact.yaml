# What no alert may show. What stands before \K only finds the secret, and stays.
#
# A checkpoint may hold half a line, so a secret also ends where the text does. A pattern is only
# run on text that has its literal of four bytes or more: keep one in each alternative.

redact:
  # Authorization headers, and the same as a WebSocket protocol.
  - '(?i)bearer(?:\s|%20)+\K(?!(?:tokens?|authentication)(?![\w-]))[\w.~+/=%-]{4,}'
  - '(?i)authorization\W{1,12}(?:basic|negotiate|token) +\K[\w.~+/=-]+'
  - 'bearer\.authorization\.k8s\.io\.\K[\w-]+'

  # A JWT, wherever it stands.
  - 'eyJ\K[\w-]{5,}+(?:\.[\w.-]*|\z)'

  # The user and password of a URL: up to the last @, or a password with a slash, or half of one.
  - '://\K(?:[^/\s"]{1,2000}(?=@(?!sha256:))|[\w.%-]*+:(?!\d+\b)[^\s"@]{1,200}+(?=@|\z))'
  - 'hooks\.slack\.com/\w+/\K[\w/]+'

  # A value that is named a credential: in a query or a flag, then in quotes, plain or escaped.
  - '(?i)(?:(?:password|passwd|token|apikey|api_key|api-key|_secret|-secret|signature)=|&sig=)\K[^\s&"\\]+'
  - '--(?:password|token) \K[^\s"\\]+'
  - '(?i)(?:password|passwd|token|apikey|api_key|_secret)(?:=|\\*":\s*)(?:"\K(?:[^"\\]++|\\.)++|\\+"\K[^"\\]+)'

  # Private keys: in PEM, in base64 of that, and a line of one that has become a record of its own.
  - '(?s)BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\K.+?(?=-----END|\z)'
  - 'LS0tLS1CRUdJTi\K[\w+/=]+'
  - '\A\s*\K(?![0-9a-f/]+\z)[A-Za-z0-9+/]{64}\z'

  # The command of an exec: in its URL, in its options, and as the kubelet logs it.
  - '(?:[?&;]|\\u0026)command=\K[^&\s"\\]+'
  - when: '(?i)exec'
    regex: '(?:"command":\s*\[|\bcmd=\[)\K(?:"(?:[^"\\]++|\\.)*+"?|[^]"]++)++'

  # The body of a Secret: as a JSON value of any depth, as JSON within a string, as Go prints it,
  # and as YAML.
  - when: &about_a_secret >-
      [Rr]esource\\*":\s*\\*"secrets|v1/(?:namespaces/[^/]+/)?secrets|kind\\*":\s*\\*"Secret
    regex: >-
      (?xi) "(?:(?:request|response)(?:Object)?|data|stringData)":\s* \K
      ( [{[] (?: [^][{}"]++ | (?1) )*+ []}]? | " (?:[^"\\]++|\\.)*+ "? )
  - when: *about_a_secret
    regex: '(?i)"(?:(?:request|response)Object|data|stringData)\\+":\K(?:[^"\\]++|\\.)++'
  - when: 'Secret\{'
    regex: '(?s)Data: ?map\[\K.+'
  - when: 'kind: Secret'
    regex: '(?m)^(\h*)(?:data|stringData):\K(?:\n\1\h.*)++'
