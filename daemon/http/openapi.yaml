openapi: 3.0.3
info:
  title: canond
  version: "1"
  description: >
    Look-ups, explanations, corrections and monitoring. Reading shows only committed state and teaches nothing.
    A change needs the token, and returns once it is committed. Reading needs it too if the config sets http.token.
servers:
  - url: /
security: [{}, {token: []}]

paths:
  /v1/dictionaries/{dictionary}/lookup:
    parameters: [$ref: "#/components/parameters/dictionary"]
    get:
      operationId: lookup
      summary: The canonical form of one string, known or not
      parameters: [$ref: "#/components/parameters/q", $ref: "#/components/parameters/scope"]
      responses:
        "200":
          description: The answer. A string that matches nothing is `unmatched`, which is no error.
          content: {application/json: {schema: {$ref: "#/components/schemas/Answer"}}}
        "307": {$ref: "#/components/responses/Elsewhere"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: lookupBatch
      summary: The canonical forms of many strings
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [strings]
              properties:
                scope: {type: string, description: Of the strings that name none.}
                strings:
                  type: array
                  maxItems: 10000
                  items:
                    oneOf:
                      - {type: string, nullable: true}
                      - {type: object, properties: {string: {type: string}, scope: {type: string}}}
      responses:
        "200":
          description: One result for each string, in order.
          content:
            application/json:
              schema:
                type: object
                required: [results]
                properties:
                  results:
                    type: array
                    items: {oneOf: [$ref: "#/components/schemas/Answer", $ref: "#/components/schemas/Location"]}
        "307": {$ref: "#/components/responses/Elsewhere"}
        default: {$ref: "#/components/responses/Error"}

  /v1/dictionaries/{dictionary}/explain:
    parameters: [$ref: "#/components/parameters/dictionary"]
    get:
      operationId: explain
      summary: The reasons for a string's answer
      parameters: [$ref: "#/components/parameters/q", $ref: "#/components/parameters/scope"]
      responses:
        "200":
          description: The same JSON as from `canond explain --json`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Explanation"}}}
        "307": {$ref: "#/components/responses/Elsewhere"}
        default: {$ref: "#/components/responses/Error"}

  /v1/dictionaries/{dictionary}/clusters/{id}:
    parameters: [$ref: "#/components/parameters/dictionary", $ref: "#/components/parameters/id"]
    get:
      operationId: getCluster
      summary: A cluster with its most frequent spellings; a retired id leads to the cluster that took it in
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - $ref: "#/components/parameters/shard"
      responses:
        "200":
          description: The cluster.
          content: {application/json: {schema: {$ref: "#/components/schemas/Cluster"}}}
        "307": {$ref: "#/components/responses/Elsewhere"}
        default: {$ref: "#/components/responses/Error"}

  /v1/dictionaries/{dictionary}/search:
    parameters: [$ref: "#/components/parameters/dictionary"]
    get:
      operationId: search
      summary: The most frequent strings that hold some text, one for each cluster
      description: A page covers as much of the shard as can be scanned in 150 ms. Ask for `next` until it is null.
      parameters:
        - {name: q, in: query, description: In any ASCII letter case., schema: {type: string, default: ""}}
        - {name: variants, in: query, description: Leave canonical forms out., schema: {type: boolean, default: false}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/shard"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [hits, next]
                properties:
                  next: {$ref: "#/components/schemas/Next"}
                  hits:
                    type: array
                    items:
                      type: object
                      required: [string, count]
                      properties:
                        string: {type: string}
                        count: {type: integer}
                        in: {$ref: "#/components/schemas/Cluster"}
        "307": {$ref: "#/components/responses/Elsewhere"}
        default: {$ref: "#/components/responses/Error"}

  /v1/dictionaries/{dictionary}/close-calls:
    parameters: [$ref: "#/components/parameters/dictionary"]
    get:
      operationId: closeCalls
      summary: Decisions that could have gone either way, those of most records first
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/shard"]
      responses:
        "200":
          description: One shard's calls. A merge or separate rule on `string` and `other` settles one.
          content:
            application/json:
              schema:
                type: object
                required: [calls, more, next]
                properties:
                  more: {type: boolean, description: The shard may have more than `limit`.}
                  next: {$ref: "#/components/schemas/Next"}
                  calls:
                    type: array
                    items:
                      type: object
                      required: [string, cluster, other, other_cluster, kind, records, closeness]
                      properties:
                        scope: {type: string}
                        string: {type: string}
                        cluster: {type: string}
                        other: {type: string}
                        other_cluster: {type: string}
                        kind:
                          type: string
                          enum: [joined, apart, alike]
                          description: Narrowly joined, narrowly kept apart, or apart but spelled almost alike.
                        records: {type: integer}
                        closeness: {type: integer, minimum: 1, maximum: 100}
        "307": {$ref: "#/components/responses/Elsewhere"}
        default: {$ref: "#/components/responses/Error"}

  /v1/dictionaries/{dictionary}/export:
    parameters: [$ref: "#/components/parameters/dictionary"]
    get:
      operationId: export
      summary: Every string, retired id and rule, a page at a time
      parameters:
        - $ref: "#/components/parameters/shard"
        - {name: part, in: query, description: From `next`., schema: {type: integer}}
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Item"}}
                  next: {$ref: "#/components/schemas/Next"}
        "307": {$ref: "#/components/responses/Elsewhere"}
        default: {$ref: "#/components/responses/Error"}

  /v1/dictionaries/{dictionary}/rules:
    parameters: [$ref: "#/components/parameters/dictionary"]
    get:
      operationId: listRules
      summary: The rules, oldest first
      parameters: [$ref: "#/components/parameters/shard"]
      responses:
        "200":
          description: One shard's rules.
          content:
            application/json:
              schema:
                type: object
                required: [rules, next]
                properties:
                  rules: {type: array, items: {$ref: "#/components/schemas/Rule"}}
                  next: {$ref: "#/components/schemas/Next"}
        "307": {$ref: "#/components/responses/Elsewhere"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: addRule
      summary: Merge, separate or pin. A rule that contradicts another is refused with 409, naming it
      security: [token: []]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Rule"}}}
      responses:
        "200":
          description: The rule, with its id and time.
          content: {application/json: {schema: {$ref: "#/components/schemas/Rule"}}}
        "307": {$ref: "#/components/responses/Elsewhere"}
        default: {$ref: "#/components/responses/Error"}

  /v1/dictionaries/{dictionary}/rules/{id}:
    parameters: [$ref: "#/components/parameters/dictionary", $ref: "#/components/parameters/id"]
    delete:
      operationId: undoRule
      summary: Drop a rule, and put its strings back in the engine's hands
      security: [token: []]
      parameters: [$ref: "#/components/parameters/shard"]
      responses:
        "200":
          description: Done.
          content:
            application/json: {schema: {type: object, required: [undone], properties: {undone: {type: string}}}}
        "307": {$ref: "#/components/responses/Elsewhere"}
        default: {$ref: "#/components/responses/Error"}

  /v1/dictionaries/{dictionary}/import:
    parameters: [$ref: "#/components/parameters/dictionary"]
    post:
      operationId: import
      summary: Load entries of a master list, or the items of an export
      security: [token: []]
      parameters:
        - name: restore
          in: query
          description: The dictionary holds only earlier batches of this export. Without it, an export needs an empty one.
          schema: {type: boolean, default: false}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [items]
              properties:
                items:
                  type: array
                  maxItems: 10000
                  items: {oneOf: [{type: string, description: A master entry.}, $ref: "#/components/schemas/Item"]}
      responses:
        "200":
          description: One result for each item, in order. It is empty if the item was taken; with `location`, send it there.
          content:
            application/json:
              schema:
                type: object
                required: [results]
                properties:
                  results:
                    type: array
                    items: {type: object, properties: {error: {type: string}, location: {type: string}}}
        "307": {$ref: "#/components/responses/Elsewhere"}
        default: {$ref: "#/components/responses/Error"}

  /v1/dictionaries/{dictionary}/forget:
    parameters: [$ref: "#/components/parameters/dictionary"]
    post:
      operationId: forget
      summary: Erase a string, or its whole cluster. It cannot be undone
      security: [token: []]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [string]
              properties: {string: {type: string}, scope: {type: string}, cluster: {type: boolean, default: false}}
      responses:
        "200":
          description: How many strings were erased.
          content:
            application/json: {schema: {type: object, required: [erased], properties: {erased: {type: integer}}}}
        "307": {$ref: "#/components/responses/Elsewhere"}
        default: {$ref: "#/components/responses/Error"}

  /v1/dictionaries:
    get:
      operationId: listDictionaries
      summary: What a client needs to know first
      responses:
        "200":
          description: The dictionaries' names.
          content:
            application/json:
              schema:
                type: object
                required: [dictionaries, max_body_bytes, may_change]
                properties:
                  dictionaries: {type: array, items: {type: string}}
                  max_body_bytes: {type: integer}
                  may_change: {type: boolean, description: This request bore the right token.}
        default: {$ref: "#/components/responses/Error"}

  /v1/status:
    get:
      operationId: status
      summary: How this instance is doing
      responses:
        "200":
          description: Counts run from the start of the process.
          content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
        default: {$ref: "#/components/responses/Error"}

  /metrics:
    get:
      operationId: metrics
      summary: Metrics for Prometheus
      responses:
        "200": {$ref: "#/components/responses/Text"}
        default: {$ref: "#/components/responses/Error"}

  /healthz:
    get:
      operationId: health
      summary: 503 if the stream is stuck, so that a restart would help
      security: []
      responses: {"200": {$ref: "#/components/responses/Text"}, "503": {$ref: "#/components/responses/Text"}}

  /readyz:
    get:
      operationId: readiness
      summary: 503 unless Kafka works and a look-up in any shard would be answered or redirected
      security: []
      responses: {"200": {$ref: "#/components/responses/Text"}, "503": {$ref: "#/components/responses/Text"}}

  /openapi.yaml:
    get:
      operationId: openapi
      summary: This file
      security: []
      responses: {"200": {$ref: "#/components/responses/Text"}}

  /:
    get:
      operationId: page
      summary: The review page
      security: []
      responses: {"200": {description: HTML.}}

  /page/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: pageFile
      summary: A script, style sheet or icon of the review page
      security: []
      responses: {"200": {description: The file.}, default: {$ref: "#/components/responses/Error"}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    dictionary: {name: dictionary, in: path, required: true, schema: {type: string}}
    id: {name: id, in: path, required: true, schema: {type: string}}
    q: {name: q, in: query, required: true, description: UTF-8 of at most 1024 bytes., schema: {type: string}}
    scope: {name: scope, in: query, schema: {type: string, default: ""}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
    shard: {name: shard, in: query, description: From `next` or a redirect., schema: {type: integer, default: 0}}
    cursor: {name: cursor, in: query, description: From `next`., schema: {type: integer}}

  responses:
    Text:
      description: Plain text.
      content: {text/plain: {schema: {type: string}}}
    Elsewhere:
      description: Another instance holds or writes the shard. Repeat the request there, with the token.
      headers: {Location: {schema: {type: string}}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Location"}}}
    Error:
      description: >
        400 bad request; 401 no or wrong token; 403 foreign host or origin; 404 not found; 405 wrong method;
        409 it contradicts a rule; 413 too large; 500 a change may or may not have been committed;
        503 nothing changed, so try again.
      content: {application/json: {schema: {type: object, required: [error], properties: {error: {type: string}}}}}

  schemas:
    Next: {type: string, nullable: true, description: Query parameters to add for the following page.}
    Location: {type: object, required: [location], properties: {location: {type: string}}}
    Match: {type: string, enum: [unmatched, new, exact, normalised, border, rule]}
    Answer:
      type: object
      required: [canonical, cluster, match, confidence, differs, version]
      properties:
        canonical: {type: string, nullable: true}
        cluster: {type: string, nullable: true}
        reference: {type: string, description: The id from a master list.}
        match: {$ref: "#/components/schemas/Match"}
        confidence: {type: number, minimum: 0, maximum: 1}
        differs: {type: array, items: {type: string}, description: The parts that the canonical form adds or changes.}
        version: {type: integer, description: Of the dictionary.}
        error: {type: string, description: Why a string of a batch could not be looked up.}
    Cluster:
      type: object
      required: [id, cluster, canonical, spellings, records, partial, members]
      properties:
        id: {type: string, description: As it was asked for.}
        cluster: {type: string, description: Differs from `id` if that is retired.}
        canonical: {type: string}
        scope: {type: string}
        reference: {type: string}
        spellings: {type: integer}
        records: {type: integer}
        partial: {type: boolean, description: Only some spellings of a very large cluster were counted.}
        members:
          type: array
          items:
            type: object
            required: [string, count, match, confidence, master]
            properties:
              string: {type: string}
              count: {type: integer}
              match: {$ref: "#/components/schemas/Match"}
              confidence: {type: number}
              master: {type: boolean}
    Explanation:
      type: object
      required: [input, scope, known, summary, answer, words, graph, neighbours]
      properties:
        input: {type: string}
        scope: {type: string}
        known: {type: boolean}
        summary: {type: string}
        answer: {$ref: "#/components/schemas/Answer"}
        words: {type: array, items: {type: object, properties: {text: {type: string}, role: {type: string}}}}
        graph:
          type: object
          properties:
            sizes: {type: array, items: {type: integer}, description: For each overlap from 0 to 64.}
            border: {type: integer, description: Clusters with this overlap or more are inside.}
        neighbours:
          type: array
          items:
            type: object
            properties:
              cluster: {type: string}
              canonical: {type: string}
              nearest: {type: string}
              overlap: {type: integer}
              verdict: {type: string, enum: [chosen, outside, refused]}
              reason: {type: string, nullable: true}
    Rule:
      type: object
      required: [kind, a]
      properties:
        kind: {type: string, enum: [merge, separate, pin]}
        id: {type: string, nullable: true}
        scope: {type: string}
        a: {type: string}
        b: {type: string, description: A pin has none.}
        note: {type: string}
        time_ms: {type: integer}
    Item:
      oneOf:
        - $ref: "#/components/schemas/Rule"
        - type: object
          required: [string]
          properties:
            kind: {type: string, enum: [master], default: master}
            scope: {type: string}
            string: {type: string}
            reference: {type: string}
        - type: object
          required: [kind, string]
          properties:
            kind: {type: string, enum: [string]}
            scope: {type: string}
            string: {type: string}
            canonical: {type: string}
            cluster: {type: string, nullable: true}
            reference: {type: string}
            match: {$ref: "#/components/schemas/Match"}
            confidence: {type: number}
            count: {type: integer}
            time_ms: {type: integer}
            master: {type: boolean}
            margin: {type: integer, minimum: 0, maximum: 255, description: "How clearly it joined or stayed apart, in canond's own code."}
            founder: {type: boolean}
        - type: object
          required: [kind, id, cluster]
          properties:
            kind: {type: string, enum: [retired]}
            string: {type: string, description: The string that takes the id back if it is split off.}
            scope: {type: string}
            id: {type: string}
            canonical: {type: string}
            cluster: {type: string}
        - type: object
          description: No id up to this one is given out again. It goes to the shard that would give out this very id.
          required: [kind, id]
          properties:
            kind: {type: string, enum: [issued]}
            id: {type: string}
    Status:
      type: object
      required: [name, version, healthy, ready, faults, records, rejected, answers, lag, shards]
      properties:
        name: {type: string}
        version: {type: string}
        healthy: {type: boolean}
        ready: {type: boolean}
        cause: {type: string, description: Why it is not ready.}
        faults: {type: object, additionalProperties: {type: string}}
        records: {type: integer}
        rejected: {type: integer}
        answers: {type: object, additionalProperties: {type: integer}}
        lag: {type: integer}
        standby_lag: {type: integer}
        mean_commit_seconds: {type: number}
        redis_backlog_bytes: {type: integer}
        redis_refilling: {type: boolean}
        memory_bytes: {type: integer}
        shards:
          type: array
          items:
            type: object
            required: [shard, role, dictionaries]
            properties:
              shard: {type: integer}
              role: {type: string, enum: [absent, restoring, standby, writer]}
              writer: {type: string}
              dictionaries:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    strings: {type: integer}
                    clusters: {type: integer}
                    version: {type: integer}
                    memory_bytes: {type: integer}
                    full: {type: boolean}
