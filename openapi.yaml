openapi: 3.1.0
info:
  title: Fenceline
  version: 0.3.0
  summary: GPS pings in, signed webhooks out.
  description: |
    A key belongs to one owner and has one scope: `admin`, `read`, `ingest` or `share`. Each operation's security names
    the scope that it needs; an admin key may do everything but `GET /share`. Owners never see each other's data. A `read` key with a `consumer`
    is a customer key, and may use only the operations that say so. Browsers on any origin may call the API.

    GeoJSON positions are `[longitude, latitude]`. Ids that users choose may be sent as strings or integers, and always
    come back as strings. A request may be gzipped, and holds at most 4 MB either way. Errors are RFC 9457 problem documents,
    each with a stable `code`.

    Where the service takes several forms of one thing, the schema gives one, and its description names the others. Defaults
    are in descriptions too. Both keep generated clients plain.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: /
tags:
  - {name: Pings, description: Positions from your own code or from phone apps.}
  - {name: Fences, description: The areas to watch.}
  - {name: Assets, description: The things that move.}
  - {name: Visits, description: 'Stays in fences, and their totals.'}
  - {name: Events, description: What happened.}
  - {name: Webhooks, description: Subscriptions and their deliveries.}
  - {name: Subscriber, description: What the service posts to you.}
  - {name: Keys, description: Who may do what.}
  - {name: Service, description: 'Health, this document and the console.'}

paths:
  /locations:
    post:
      operationId: sendPings
      tags: [Pings]
      summary: Send pings
      security: [{bearer: [ingest]}]
      description: |
        Answers once the pings are durable. One bad ping does not sink the others. Resending pings that have times is harmless.
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Pings'}}
      responses:
        '202':
          description: At least one ping was accepted.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Receipt'}}
        '400':
          description: The body is unusable, or no ping in it is valid.
          content:
            application/problem+json: {schema: {$ref: '#/components/schemas/PingProblem'}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '429':
          description: Every valid ping's asset is over its rate limit, or the owner has too much waiting.
          headers:
            Retry-After: {required: true, schema: {type: integer}}
          content:
            application/problem+json: {schema: {$ref: '#/components/schemas/PingProblem'}}
        5XX: {$ref: '#/components/responses/Failed'}

  /osmand/{key}:
    description: |
      Traccar Client, OsmAnd and GPSLogger. These apps resend whatever is refused, so an item that can never be valid is
      acknowledged, and shown as the asset's `last_refusal`. A rate limit is answered with 503 on all the routes of devices.
    parameters:
      - {name: key, in: path, required: true, description: An ingest key. These apps cannot set a header., schema: {type: string}}
      - {name: id, in: query, description: 'The asset; also `deviceid` or `device_id`.', schema: {type: string}}
      - {name: lat, in: query, schema: {type: number}}
      - {name: lon, in: query, schema: {type: number}}
      - {name: location, in: query, description: '`lat,lon`, in place of those two.', schema: {type: string}}
      - {name: timestamp, in: query, schema: {$ref: '#/components/schemas/QueryTime'}}
      - {name: accuracy, in: query, description: Metres., schema: {type: number}}
      - {name: speed, in: query, description: Knots., schema: {type: number}}
      - {name: speed_mps, in: query, description: 'Metres a second, in place of `speed`.', schema: {type: number}}
      - {name: speed_kph, in: query, description: 'Kilometres an hour, in place of `speed`.', schema: {type: number}}
      - {name: event_data, in: query, description: A JSON object of up to 256 bytes., schema: {type: string}}
      - {name: valid, in: query, description: '`false` or `0` marks a fix to drop.', schema: {type: string}}
    get:
      operationId: getOsmAndPing
      tags: [Pings]
      summary: Take a ping in a query string
      security: []
      responses:
        '200': {description: Acknowledged.}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}
    post:
      operationId: postOsmAndPing
      tags: [Pings]
      summary: Take a ping in a query string, a form or JSON
      security: []
      requestBody:
        description: It may also be a form or flat JSON with the query's fields, or what `/traccar/{key}` takes.
        content:
          application/json: {schema: {$ref: '#/components/schemas/TraccarClientMessage'}}
      responses:
        '200': {description: Acknowledged.}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /traccar/{key}:
    post:
      operationId: sendTraccarPosition
      tags: [Pings]
      summary: Take a position that a Traccar server forwards
      security: []
      description: An unusable one is acknowledged.
      parameters:
        - {name: key, in: path, required: true, description: An ingest key., schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/TraccarForward'}}
      responses:
        '200': {description: Acknowledged.}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /owntracks:
    post:
      operationId: sendOwnTracksMessage
      tags: [Pings]
      summary: Take a message from OwnTracks
      security: [{basic: [ingest]}, {bearer: [ingest]}]
      description: The device name is the asset id. Messages of other types, and unusable ones, are acknowledged.
      parameters:
        - {name: X-Limit-D, in: header, description: The device name., schema: {type: string}}
        - {name: d, in: query, description: 'The device name, if the header is absent.', schema: {type: string}}
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/OwnTracksMessage'}}
      responses:
        '200':
          description: Acknowledged.
          content:
            application/json: {schema: {type: array, maxItems: 0, items: {type: string}}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /overland:
    post:
      operationId: sendOverlandBatch
      tags: [Pings]
      summary: Take a batch from Overland
      security: [{bearer: [ingest]}]
      description: Unusable items are acknowledged and counted. `current` and `trip` are ignored.
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/OverlandBatch'}}
      responses:
        '200':
          description: Acknowledged.
          content:
            application/json: {schema: {$ref: '#/components/schemas/OverlandReply'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /fences:
    get:
      operationId: listFences
      tags: [Fences]
      summary: List fences, in order of id
      description: A customer key gets the fences that list its consumer now, each with its shape, radius and name alone.
      security: [{bearer: [read]}]
      parameters:
        - $ref: '#/components/parameters/Consumer'
        - $ref: '#/components/parameters/Bbox'
        - {name: q, in: query, description: 'Part of a name or id, in any case.', schema: {type: string}}
        - {name: contains, in: query, description: '`lng,lat`: only fences that hold this point.', schema: {type: string}}
        - {name: near, in: query, description: '`lng,lat`: sorts by distance, and adds `distance_meters`.', schema: {type: string}}
        - {name: within_meters, in: query, description: Needed with `near`., schema: {type: number, minimum: 0, maximum: 1000000}}
        - {name: as_of, in: query, description: 'Lists the fences as they had been saved by this time. Not with `near` or `consumer`.', schema: {type: string}}
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/FencePage'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}
    post:
      operationId: saveFences
      tags: [Fences]
      summary: Create or replace fences
      security: [{bearer: [admin]}]
      description: If any fence is refused, none is saved. Each ping is judged by the fences that were in force at its time.
      parameters:
        - $ref: '#/components/parameters/EffectiveFrom'
        - $ref: '#/components/parameters/IfMatch'
        - $ref: '#/components/parameters/IfNoneMatch'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/GivenFence'}}
      responses:
        '200':
          description: Saved.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json: {schema: {$ref: '#/components/schemas/SavedFences'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /fence-defaults:
    get:
      operationId: getFenceDefaults
      tags: [Fences]
      summary: Get the rules of a fence that sets none
      security: [{bearer: [read]}]
      responses:
        '200':
          description: The defaults.
          content:
            application/json: {schema: {$ref: '#/components/schemas/FenceDefaults'}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}

  /fences/import:
    post:
      operationId: importFences
      tags: [Fences]
      summary: Import a file of fences
      security: [{bearer: [admin]}]
      description: |
        The file is in any format that the command line reads, and is either the body or an upload. A large one is answered
        in parts: while `next` is not null, call again with only `cursor`, and add the answers up.
      parameters:
        - $ref: '#/components/parameters/EffectiveFrom'
        - {name: name, in: query, description: The file's name. Needed unless `cursor` is given., schema: {type: string}}
        - {name: dry_run, in: query, description: True saves nothing., schema: {type: boolean}}
        - name: preview
          in: query
          description: A dry run's `preview`. The import is refused if a fence of the file has been saved or deleted since.
          schema: {type: string}
        - name: replace
          in: query
          description: >-
            True replaces each fence whole. Otherwise a stored fence keeps the rules, `consumers` and `event_data` for which
            the file has no column or property.
          schema: {type: boolean}
        - {name: shapes, in: query, description: True adds each fence's shape to the answer., schema: {type: boolean}}
        - {name: name_property, in: query, description: The property that names a fence with no `name`., schema: {type: string}}
        - {name: layer, in: query, description: 'The layer or sheet, where there are several.', schema: {type: string}}
        - {name: list_layers, in: query, description: True answers only with `layers`., schema: {type: boolean}}
        - {name: crs, in: query, description: 'For a file that states no system, as in `EPSG:27700`.', schema: {type: string}}
        - {name: upload, in: query, description: The id under which the file's pieces were put., schema: {type: string}}
        - {name: pieces, in: query, description: How many pieces the upload has., schema: {type: integer}}
        - $ref: '#/components/parameters/Cursor'
      requestBody:
        content:
          application/octet-stream: {schema: {type: string, format: binary}}
      responses:
        '200':
          description: What was saved, or would be.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Imported'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /fences/import/{upload}:
    parameters:
      - $ref: '#/components/parameters/Upload'
    delete:
      operationId: deleteUpload
      tags: [Fences]
      summary: Drop an upload
      security: [{bearer: [admin]}]
      description: Otherwise it goes after a day.
      responses:
        '204': {description: Dropped.}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}

  /fences/import/{upload}/{piece}:
    parameters:
      - $ref: '#/components/parameters/Upload'
      - {name: piece, in: path, required: true, description: 'Its place in the file, from 0.', schema: {type: integer, minimum: 0}}
    put:
      operationId: putUploadPiece
      tags: [Fences]
      summary: Send one piece of a file of up to 200 MB
      security: [{bearer: [admin]}]
      requestBody:
        required: true
        content:
          application/octet-stream: {schema: {type: string, format: binary}}
      responses:
        '204': {description: Stored.}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /fences/{id}:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: getFence
      tags: [Fences]
      summary: Get a fence
      description: A customer key gets only a fence that lists its consumer, with its shape, radius and name alone, and no ETag.
      security: [{bearer: [read]}]
      responses:
        '200':
          description: The fence.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Fence'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        5XX: {$ref: '#/components/responses/Failed'}
    put:
      operationId: putFence
      tags: [Fences]
      summary: Create or replace the fence with this id
      security: [{bearer: [admin]}]
      parameters:
        - $ref: '#/components/parameters/EffectiveFrom'
        - $ref: '#/components/parameters/IfMatch'
        - $ref: '#/components/parameters/IfNoneMatch'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/GivenFence'}}
      responses:
        '200':
          description: Saved.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json: {schema: {$ref: '#/components/schemas/SavedFences'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}
    patch:
      operationId: patchFence
      tags: [Fences]
      summary: Change part of a fence
      security: [{bearer: [admin]}]
      parameters:
        - $ref: '#/components/parameters/EffectiveFrom'
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/FencePatch'}}
      responses:
        '200':
          description: Saved.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json: {schema: {$ref: '#/components/schemas/SavedFences'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}
    delete:
      operationId: deleteFence
      tags: [Fences]
      summary: Delete a fence
      security: [{bearer: [admin]}]
      description: Each asset inside exits at once, with the reason `fence_removed`.
      parameters:
        - $ref: '#/components/parameters/EffectiveFrom'
        - $ref: '#/components/parameters/IfMatch'
      responses:
        '204': {description: Deleted.}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        5XX: {$ref: '#/components/responses/Failed'}

  /fences/restore:
    post:
      operationId: restoreFences
      tags: [Fences]
      summary: Undo the edits of one fence, or of all, since a time
      security: [{bearer: [admin]}]
      description: |
        The revisions that were saved in or after that second become void, and the visits become what they would have been.
        While `next` is not null, send the same body again with `cursor`.
      parameters:
        - $ref: '#/components/parameters/Cursor'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Restore'}}
      responses:
        '200':
          description: What was undone, or would be.
          content:
            application/json: {schema: {$ref: '#/components/schemas/RestoredFences'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /fences/{id}/revisions:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: listRevisions
      tags: [Fences]
      summary: List a fence's revisions, newest first
      description: A deleted fence has them too.
      security: [{bearer: [read]}]
      parameters:
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/RevisionPage'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        5XX: {$ref: '#/components/responses/Failed'}

  /fences/{id}/assets:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: listOccupants
      tags: [Fences]
      summary: List who is inside a fence, and since when
      security: [{bearer: [read]}]
      parameters:
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/OccupantPage'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        5XX: {$ref: '#/components/responses/Failed'}

  /fences/{id}/bands:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: getBands
      tags: [Fences]
      summary: Get a fence's boundary and the margins that it really uses
      security: [{bearer: [read]}]
      description: For an inactive fence, the margins are those that it had when it was last active.
      responses:
        '200':
          description: The bands.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Bands'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        5XX: {$ref: '#/components/responses/Failed'}

  /fences/{id}/explain:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: explainPing
      tags: [Fences]
      summary: Ask what a fence would make of a ping
      security: [{bearer: [read]}]
      description: Judges a ping at the present time against the asset's stored state. It stores and publishes nothing.
      parameters:
        - {name: asset_id, in: query, required: true, description: The asset need not exist., schema: {$ref: '#/components/schemas/Id'}}
        - {name: lat, in: query, required: true, schema: {type: number, minimum: -90, maximum: 90}}
        - {name: lng, in: query, required: true, schema: {type: number, minimum: -180, maximum: 180}}
        - {name: accuracy, in: query, description: Metres., schema: {type: number}}
      responses:
        '200':
          description: The result and the figures behind it.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Explanation'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        5XX: {$ref: '#/components/responses/Failed'}

  /assets:
    get:
      operationId: listAssets
      tags: [Assets]
      summary: List assets, in order of id or of distance
      security: [{bearer: [read]}]
      parameters:
        - {name: tag, in: query, schema: {type: string}}
        - {name: q, in: query, description: 'Part of a name or id, in any case.', schema: {type: string}}
        - {name: expired, in: query, description: 'True adds the assets that have expired, and may still have a track.', schema: {type: boolean}}
        - {name: near, in: query, description: '`lng,lat`: sorts by distance from the last position, and adds `distance_meters`.', schema: {type: string}}
        - {name: within_meters, in: query, description: Needed with `near`., schema: {type: number, minimum: 0, maximum: 1000000}}
        - $ref: '#/components/parameters/Bbox'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/AssetPage'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}
    patch:
      operationId: setProfiles
      tags: [Assets]
      summary: Change the profiles of up to 1,000 assets
      security: [{bearer: [admin]}]
      description: If one is refused, none is saved.
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/ProfileChanges'}}
      responses:
        '200':
          description: Saved.
          content:
            application/json: {schema: {$ref: '#/components/schemas/SavedProfiles'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '429': {$ref: '#/components/responses/RateLimited'}
        5XX: {$ref: '#/components/responses/Failed'}

  /assets/{id}:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: getAsset
      tags: [Assets]
      summary: Get an asset's profile, last position and fences
      security: [{bearer: [read]}]
      responses:
        '200':
          description: The asset.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Asset'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        5XX: {$ref: '#/components/responses/Failed'}
    patch:
      operationId: setProfile
      tags: [Assets]
      summary: Change an asset's profile
      security: [{bearer: [admin]}]
      description: The asset need not have reported. The change holds for every ping accepted after the answer.
      parameters:
        - $ref: '#/components/parameters/IfNoneMatch'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/ProfileChange'}}
      responses:
        '200':
          description: The whole profile.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Profile'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}
    delete:
      operationId: removeAsset
      tags: [Assets]
      summary: Expire an asset now, and erase its track and profile
      security: [{bearer: [admin]}]
      description: It leaves all its fences, behind any of its pings that are still queued.
      parameters:
        - {name: erase, in: query, description: 'True also erases its events, visits and deliveries, and publishes nothing.', schema: {type: boolean}}
      responses:
        '202': {description: Queued.}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        5XX: {$ref: '#/components/responses/Failed'}

  /assets/{id}/track:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: listTrack
      tags: [Assets]
      summary: List an asset's pings, in order of time
      security: [{bearer: [read]}]
      parameters:
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Bbox'
        - {name: step_seconds, in: query, description: Keeps one ping of each step this long. Strays are always kept., schema: {type: number}}
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/TrackPage'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}

  /assets/{id}/trips:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: listTrips
      tags: [Assets]
      summary: List an asset's stops and trips, in order of time
      security: [{bearer: [read]}]
      description: Those that overlap the time are listed whole. They alternate, and leave no gap.
      parameters:
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Timezone'
        - $ref: '#/components/parameters/StopSeconds'
        - $ref: '#/components/parameters/Format'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page. On a long track it may have fewer items than `limit`, and still a `next`.
          content:
            application/json: {schema: {$ref: '#/components/schemas/TrackPartPage'}}
            text/csv: {schema: {type: string}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /assets/{id}/distances:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: listDistances
      tags: [Assets]
      summary: Sum an asset's distance by period and fence
      security: [{bearer: [read]}]
      description: Legs are cut at the drawn boundary, at `since` and `until`, at local midnight, at the ends of active times and at edits.
      parameters:
        - {name: by, in: query, description: The default is `day`., schema: {type: string, enum: [day, month]}}
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Timezone'
        - $ref: '#/components/parameters/StopSeconds'
        - $ref: '#/components/parameters/Format'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page. On a long track it may have fewer items than `limit`, and still a `next`.
          content:
            application/json: {schema: {$ref: '#/components/schemas/DistancePage'}}
            text/csv: {schema: {type: string}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /assets/{id}/track/fences:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: listTrackFences
      tags: [Assets]
      summary: List the revisions of fences that were in force near the track
      security: [{bearer: [read]}]
      description: Both `since` and `until` are needed, at most two days apart.
      parameters:
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/TrackFencePage'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}

  /assets/{id}/track/explain:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: explainTrackPing
      tags: [Assets]
      summary: Ask what the fences of its time made of one of the track's pings
      security: [{bearer: [read]}]
      parameters:
        - {name: ts, in: query, required: true, description: The ping's time., schema: {$ref: '#/components/schemas/QueryTime'}}
      responses:
        '200':
          description: One for each fence.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Explanations'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        5XX: {$ref: '#/components/responses/Failed'}

  /visits:
    get:
      operationId: listVisits
      tags: [Visits]
      summary: List the visits that overlap a time, by arrival
      description: A customer key gets the visits to a fence that listed its consumer when they began.
      security: [{bearer: [read]}]
      parameters:
        - $ref: '#/components/parameters/Consumer'
        - $ref: '#/components/parameters/Timezone'
        - $ref: '#/components/parameters/AssetId'
        - $ref: '#/components/parameters/FenceId'
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Names'
        - $ref: '#/components/parameters/Format'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/VisitPage'}}
            text/csv: {schema: {type: string}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /visits/totals:
    get:
      operationId: listVisitTotals
      tags: [Visits]
      summary: Sum visits by period, asset and fence
      security: [{bearer: [read]}]
      description: >-
        Time is cut at `since` and `until`, and split at local midnight. Over 200,000 visits, it refuses. A customer key
        gets the totals of the visits that it may list.
      parameters:
        - $ref: '#/components/parameters/Consumer'
        - {name: by, in: query, description: The default is `day`., schema: {type: string, enum: [day, month]}}
        - {name: free_seconds, in: query, description: Leaves so many seconds from each visit's arrival out of both sums., schema: {type: number, minimum: 0}}
        - $ref: '#/components/parameters/Timezone'
        - $ref: '#/components/parameters/AssetId'
        - $ref: '#/components/parameters/FenceId'
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Names'
        - $ref: '#/components/parameters/Format'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/VisitTotalPage'}}
            text/csv: {schema: {type: string}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /events:
    get:
      operationId: listEvents
      tags: [Events]
      summary: List past events, by `occurred_at`
      description: >-
        A late ping's events are dated earlier, so use the feed to get every new event. A customer key gets the events
        whose `consumers` hold its own, with that consumer alone, no `geometry`, and only the fence's `data`.
      security: [{bearer: [read]}]
      parameters:
        - $ref: '#/components/parameters/Consumer'
        - $ref: '#/components/parameters/AssetId'
        - $ref: '#/components/parameters/FenceId'
        - {name: event_type, in: query, schema: {$ref: '#/components/schemas/EventType'}}
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Order'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/EventPage'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}

  /events/feed:
    get:
      operationId: readFeed
      tags: [Events]
      summary: Read events in the order of publishing, and miss none
      description: >-
        Keep `next`, and ask again with it. Each asset's events come in order of `sequence`, and an event may come twice
        after a fault. A customer key gets its own events, as in `/events`.
      security: [{bearer: [read]}]
      parameters:
        - $ref: '#/components/parameters/Consumer'
        - {name: cursor, in: query, description: 'The `next` of an earlier page of this feed. Without one, it starts at the oldest kept event.', schema: {type: string}}
        - {name: start, in: query, description: 'With no cursor, `now` starts at the present.', schema: {type: string, enum: [now]}}
        - $ref: '#/components/parameters/Limit'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/FeedPage'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410':
          description: The cursor is older than the history, or newer than a restored backup.
          content:
            application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
        5XX: {$ref: '#/components/responses/Failed'}

  /subscriptions:
    get:
      operationId: listSubscriptions
      tags: [Webhooks]
      summary: List subscriptions
      security: [{bearer: [read]}]
      parameters:
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/SubscriptionPage'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}
    post:
      operationId: createSubscription
      tags: [Webhooks]
      summary: Subscribe a URL to events
      security: [{bearer: [admin]}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/SubscriptionChange'}}
      responses:
        '201':
          description: Created. The secret is not shown again.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Subscription'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /subscriptions/{id}:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: getSubscription
      tags: [Webhooks]
      summary: Get a subscription, without its secret
      security: [{bearer: [read]}]
      responses:
        '200':
          description: The subscription.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Subscription'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        5XX: {$ref: '#/components/responses/Failed'}
    patch:
      operationId: changeSubscription
      tags: [Webhooks]
      summary: Change, pause or resume a subscription, or rotate its secret
      security: [{bearer: [admin]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/SubscriptionChange'}}
      responses:
        '200':
          description: Changed. It shows the secret only if the service has just made one.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Subscription'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}
    delete:
      operationId: deleteSubscription
      tags: [Webhooks]
      summary: Delete a subscription
      security: [{bearer: [admin]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      responses:
        '204': {description: Deleted. Its waiting deliveries are cancelled.}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        5XX: {$ref: '#/components/responses/Failed'}

  /subscriptions/{id}/replay:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    post:
      operationId: replaySubscription
      tags: [Webhooks]
      summary: Replay a subscription's failed deliveries, and make its waiting ones due
      security: [{bearer: [admin]}]
      description: Call it again with `cursor` while `next` is not null.
      parameters:
        - $ref: '#/components/parameters/Cursor'
      responses:
        '202':
          description: Queued again.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Replayed'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        5XX: {$ref: '#/components/responses/Failed'}

  /subscriptions/{id}/retry:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    post:
      operationId: retrySubscription
      tags: [Webhooks]
      summary: Make a subscription's waiting deliveries due, and send no other
      security: [{bearer: [admin]}]
      responses:
        '202':
          description: They are due.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Retried'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        5XX: {$ref: '#/components/responses/Failed'}

  /subscriptions/{id}/dismiss:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    post:
      operationId: dismissSubscription
      tags: [Webhooks]
      summary: Give up a subscription's failed deliveries
      security: [{bearer: [admin]}]
      description: Call it again with `cursor` while `next` is not null.
      parameters:
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: Dismissed.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Dismissed'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        5XX: {$ref: '#/components/responses/Failed'}

  /deliveries:
    get:
      operationId: listDeliveries
      tags: [Webhooks]
      summary: List deliveries with their attempts
      description: A delivery is listed once its first attempt has ended, or once it has to wait for a retry, a hold, a chat's pace or an earlier delivery.
      security: [{bearer: [read]}]
      parameters:
        - {name: status, in: query, schema: {$ref: '#/components/schemas/DeliveryStatus'}}
        - {name: subscription_id, in: query, schema: {$ref: '#/components/schemas/Id'}}
        - {name: event_id, in: query, schema: {$ref: '#/components/schemas/Id'}}
        - {name: sequence, in: query, schema: {type: integer, format: int64, minimum: 0}, description: "The event's. Give it with `event_id`, or the whole list is searched."}
        - $ref: '#/components/parameters/Order'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/DeliveryPage'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}

  /deliveries/{id}:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    get:
      operationId: getDelivery
      tags: [Webhooks]
      summary: Get a delivery
      security: [{bearer: [read]}]
      responses:
        '200':
          description: The delivery.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Delivery'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        5XX: {$ref: '#/components/responses/Failed'}

  /deliveries/{id}/replay:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    post:
      operationId: replayDelivery
      tags: [Webhooks]
      summary: Send a finished delivery again, or make a pending one's retries due
      security: [{bearer: [admin]}]
      parameters:
        - {name: replays, in: query, schema: {type: integer, minimum: 0}, description: 'If given, only a finished delivery with this count of `replays` is sent, so a repeat of the request does nothing.'}
      responses:
        '202':
          description: Queued again.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Replayed'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        5XX: {$ref: '#/components/responses/Failed'}

  /keys:
    get:
      operationId: listKeys
      tags: [Keys]
      summary: List the keys that have not expired, without the keys themselves
      security: [{bearer: [admin]}]
      parameters:
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/KeyPage'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}
    post:
      operationId: createKey
      tags: [Keys]
      summary: Create a key
      security: [{bearer: [admin]}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/KeyRequest'}}
      responses:
        '201':
          description: Created. The key is stored as a hash, and is not shown again.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Key'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        5XX: {$ref: '#/components/responses/Failed'}

  /keys/{id}:
    parameters:
      - $ref: '#/components/parameters/Id'
      - $ref: '#/components/parameters/IdInQuery'
    delete:
      operationId: revokeKey
      tags: [Keys]
      summary: Revoke a key
      security: [{bearer: [admin]}]
      responses:
        '204': {description: Revoked. It stops working within 60 seconds.}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        5XX: {$ref: '#/components/responses/Failed'}

  /audit:
    get:
      operationId: listAudit
      tags: [Keys]
      summary: List who changed what, newest first
      description: Every write that succeeded, other than pings. Entries are kept as long as the history.
      security: [{bearer: [admin]}]
      parameters:
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json: {schema: {$ref: '#/components/schemas/AuditPage'}}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}

  /me:
    get:
      operationId: getCaller
      tags: [Keys]
      summary: Get the owner and scope of the key in use
      description: A customer key may ask too, and also gets its consumer.
      security: [{bearer: [read]}]
      responses:
        '200':
          description: The caller.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Caller'}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}

  /share:
    get:
      operationId: getShare
      tags: [Keys]
      summary: See how near the asset of a share key is to its fence
      description: Only a share key may ask, and it may ask nothing else.
      security: [{bearer: [share]}]
      responses:
        '200':
          description: How the link stands.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Share'}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        5XX: {$ref: '#/components/responses/Failed'}

  /health:
    get:
      operationId: getHealth
      tags: [Service]
      summary: Check that the service answers
      security: []
      responses:
        '200':
          description: It does.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Health'}}
        5XX: {$ref: '#/components/responses/Failed'}

  /openapi.yaml:
    get:
      operationId: getDescription
      tags: [Service]
      summary: Get this document
      security: []
      responses:
        '200': {description: This document., content: {application/yaml: {}}}
        '304': {$ref: '#/components/responses/NotModified'}

  /:
    get:
      operationId: getConsole
      tags: [Service]
      summary: Open the map console
      security: []
      responses:
        '200': {description: The console's page., content: {text/html: {}}}
        '304': {$ref: '#/components/responses/NotModified'}

  /console/{file}:
    get:
      operationId: getConsoleFile
      tags: [Service]
      summary: Get one of the console's files
      security: []
      parameters:
        - {name: file, in: path, required: true, schema: {type: string}}
      responses:
        '200': {description: The file., content: {text/javascript: {}, text/css: {}, image/svg+xml: {}}}
        '304': {$ref: '#/components/responses/NotModified'}
        '404': {$ref: '#/components/responses/NotFound'}

  /console/{folder}/{file}:
    get:
      operationId: getConsoleFolderFile
      tags: [Service]
      summary: Get a file from one of the console's folders
      security: []
      parameters:
        - {name: folder, in: path, required: true, schema: {type: string}}
        - {name: file, in: path, required: true, schema: {type: string}}
      responses:
        '200': {description: The file., content: {text/javascript: {}, text/css: {}}}
        '304': {$ref: '#/components/responses/NotModified'}
        '404': {$ref: '#/components/responses/NotFound'}

  /track:
    get:
      operationId: getTrackPage
      tags: [Service]
      summary: Open the page that shows a share key, which follows a `#`
      security: []
      responses:
        '200': {description: The customer's page., content: {text/html: {}}}
        '304': {$ref: '#/components/responses/NotModified'}

  /track/{file}:
    get:
      operationId: getTrackFile
      tags: [Service]
      summary: Get one of that page's files
      security: []
      parameters:
        - {name: file, in: path, required: true, schema: {type: string}}
      responses:
        '200': {description: The file., content: {text/javascript: {}, text/css: {}}}
        '304': {$ref: '#/components/responses/NotModified'}
        '404': {$ref: '#/components/responses/NotFound'}

webhooks:
  event:
    post:
      operationId: receiveEvent
      tags: [Subscriber]
      summary: An event, posted to a subscription's `callback_url`
      security: []
      description: |
        Delivery is at least once, and in order per subscription and asset. A repeat has the same `id`. A replayed event may
        arrive out of order, which its `sequence` shows. Redirects are not followed. A subscription with the format `slack` or
        `teams` gets that product's message instead.
      parameters:
        - name: X-Signature
          in: header
          required: true
          description: HMAC-SHA256 of the body, keyed with the secret's UTF-8 bytes.
          schema: {type: string, pattern: '^[0-9a-f]{64}$'}
        - name: webhook-id
          in: header
          required: true
          description: The same in every attempt.
          schema: {type: string}
        - name: webhook-timestamp
          in: header
          required: true
          description: Epoch seconds of this attempt.
          schema: {type: string, pattern: '^[0-9]+$'}
        - name: webhook-signature
          in: header
          required: true
          description: A Standard Webhooks signature; two, with a space between them, for a day after the secret changes.
          schema: {type: string, pattern: '^v1,[A-Za-z0-9+/=]+( v1,[A-Za-z0-9+/=]+)?$'}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Event'}}
      responses:
        2XX: {description: 'Received, if it comes within 10 seconds.'}
        '410': {description: Pauses the subscription.}
        default: {description: 'Tried again five times over about two hours, and then listed as failed. `Retry-After` lengthens a wait.'}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic, description: The key is the password. The user name is ignored.}

  parameters:
    Consumer:
      name: consumer
      in: query
      description: Only what concerns this consumer. A customer key always selects its own.
      schema: {type: string}
    Id:
      name: id
      in: path
      required: true
      description: Percent-encoded, or `-` to give it in the query.
      schema: {$ref: '#/components/schemas/Id'}
    IdInQuery:
      name: id
      in: query
      description: The id, if the path has `-`. Use it for one that holds `%`, `?` or `/`, or is `-`, `.` or `..`, which a gateway or client would alter in a path.
      schema: {$ref: '#/components/schemas/Id'}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    Cursor: {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
    Order: {name: order, in: query, schema: {type: string, enum: [oldest, newest], default: oldest}}
    AssetId: {name: asset_id, in: query, schema: {$ref: '#/components/schemas/Id'}}
    FenceId: {name: fence_id, in: query, schema: {$ref: '#/components/schemas/Id'}}
    Since: {name: since, in: query, description: Included., schema: {$ref: '#/components/schemas/QueryTime'}}
    Until: {name: until, in: query, description: Not included., schema: {$ref: '#/components/schemas/QueryTime'}}
    StopSeconds: {name: stop_seconds, in: query, description: The least time of a stop. The default is 300., schema: {type: number, minimum: 30, maximum: 86400}}
    Timezone: {name: timezone, in: query, description: 'The zone of days and months, and of a `since` or `until` with no offset, as in `America/Chicago`. The default is UTC.', schema: {type: string}}
    Names: {name: names, in: query, description: 'True adds `asset_name`, in a CSV as the last column.', schema: {type: boolean}}
    Format: {name: format, in: query, description: '`csv` gives the whole list at once, or a 413 if it is over 4 MB.', schema: {type: string, enum: [json, csv], default: json}}
    Bbox:
      name: bbox
      in: query
      description: '`west,south,east,north`: only what touches this box. A west beyond the east crosses the antimeridian.'
      schema: {type: string, examples: ['13.3,52.4,13.5,52.6']}
    EffectiveFrom: {name: effective_from, in: query, description: 'A time in the past from which the edit holds. The kept tracks are judged again from then on.', schema: {type: string}}
    IfMatch: {name: If-Match, in: header, description: An ETag. The write is refused if the thing has changed since., schema: {type: string}}
    IfNoneMatch: {name: If-None-Match, in: header, description: '`*` refuses to replace a fence or profile that exists.', schema: {type: string}}
    Upload: {name: upload, in: path, required: true, description: An id that the client makes up., schema: {type: string, pattern: '^[A-Za-z0-9_-]{8,64}$'}}

  headers:
    ETag: {description: For `If-Match`. A save of several fences has none., schema: {type: string}}

  responses:
    NotModified:
      description: The copy that `If-None-Match` names is current.
    Invalid:
      description: The request is not valid. `detail` names the cause.
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    Unauthenticated:
      description: The key is missing, unknown, revoked or expired.
      headers:
        WWW-Authenticate: {required: true, schema: {type: string}}
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    Forbidden:
      description: The key's scope does not cover this.
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    NotFound:
      description: The owner has no such thing.
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    Conflict:
      description: The subscription is paused, the past cannot be changed as asked, or the path may have been cut short at a `?` in the id.
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    PreconditionFailed:
      description: '`If-Match` or `If-None-Match` does not hold, and nothing was changed.'
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    TooLarge:
      description: The request is over a limit, which `detail` names.
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    RateLimited:
      description: The owner has too much waiting.
      headers:
        Retry-After: {required: true, schema: {type: integer}}
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    Failed:
      description: The service failed (500), or cannot take the request now (503, with `Retry-After`).
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}

  schemas:
    Id: {type: string, minLength: 1, maxLength: 128}
    Time: {type: string, format: date-time, description: In UTC.}
    QueryTime: {type: string, description: 'Epoch seconds, epoch milliseconds or ISO 8601, which is UTC unless it has an offset or the route is given a `timezone`.'}
    Next: {type: [string, 'null'], description: 'The cursor of the next page, or null at the end. A page may be short, even empty, before the end.'}
    Scope: {type: string, enum: [admin, read, ingest, share]}
    EventType: {type: string, enum: [enter, exit, dwell, cross, correction, speeding, missed, offline, online, approach]}
    Reason: {type: string, enum: [moved, first_seen, fence_changed, fence_removed, expired, schedule, late_pings]}
    TriggerOn: {type: string, enum: [enter, exit, both]}
    OnExpiry: {type: string, enum: [exit, forget]}
    DeliveryStatus: {type: string, enum: [pending, delivered, failed, cancelled, dismissed]}
    WebhookFormat: {type: string, enum: [json, slack, teams]}

    Problem:
      type: object
      additionalProperties: false
      required: [type, title, status, code, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        code: {type: string, description: 'Names the cause for programs, and never changes.'}
        detail: {type: string, description: 'The cause, for people.'}
        field: {type: string, description: The member or parameter that was refused.}
    PingProblem:
      type: object
      additionalProperties: false
      required: [type, title, status, code, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        code: {type: string, description: 'Names the cause for programs, and never changes.'}
        detail: {type: string, description: 'The cause, for people.'}
        field: {type: string, description: The member or parameter that was refused.}
        accepted: {type: integer, description: Always 0.}
        rejected: {type: array, items: {$ref: '#/components/schemas/Rejection'}}
    Health:
      type: object
      additionalProperties: false
      required: [status]
      properties:
        status: {type: string, enum: [ok]}

    Pings:
      type: object
      description: 'The body may also be the list alone, or one ping.'
      required: [updates]
      properties:
        updates: {type: array, minItems: 1, maxItems: 5000, items: {$ref: '#/components/schemas/Ping'}}
    Ping:
      type: object
      required: [lat, lng]
      properties:
        device_id: {$ref: '#/components/schemas/Id', description: Needed unless the key is bound to an asset. Also `asset_id`.}
        lat: {type: number, format: double, minimum: -90, maximum: 90, description: Also `latitude`.}
        lng: {type: number, format: double, minimum: -180, maximum: 180, description: Also `lon` or `longitude`.}
        ts: {description: 'Epoch seconds, epoch milliseconds or ISO 8601, which is UTC unless it has an offset. From the year 2000 to five minutes ahead. If absent, the time of arrival. Also `timestamp`.'}
        accuracy: {type: number, description: Metres. Zero or less means unknown.}
        speed_kph: {type: number}
        event_data: {type: [object, 'null'], additionalProperties: true, description: 'Up to 256 bytes, which the ping''s events carry.'}
        valid: {type: boolean, description: False has the ping refused.}
    Receipt:
      type: object
      additionalProperties: false
      required: [accepted, rejected]
      properties:
        accepted: {type: integer}
        rejected: {type: array, items: {$ref: '#/components/schemas/Rejection'}}
        warnings: {type: array, items: {$ref: '#/components/schemas/PingWarning'}, description: Absent if there are none.}
    Rejection:
      type: object
      additionalProperties: false
      required: [index, code, reason]
      properties:
        index: {type: integer, description: 'Its place in `updates`, from 0.'}
        code: {type: string}
        reason: {type: string}
    PingWarning:
      type: object
      additionalProperties: false
      required: [index, code, message]
      properties:
        index: {type: integer}
        code: {type: string}
        message: {type: string}

    TraccarClientMessage:
      type: object
      properties:
        device_id: {type: string}
        location: {$ref: '#/components/schemas/TraccarClientLocation'}
    TraccarClientLocation:
      type: object
      properties:
        timestamp: {type: string, format: date-time}
        coords: {$ref: '#/components/schemas/TraccarClientCoords'}
    TraccarClientCoords:
      type: object
      properties:
        latitude: {type: number, format: double}
        longitude: {type: number, format: double}
        accuracy: {type: number, description: Metres.}
        speed: {type: number, description: Metres a second.}
    TraccarForward:
      type: object
      required: [device]
      properties:
        position: {$ref: '#/components/schemas/TraccarPosition'}
        device: {$ref: '#/components/schemas/TraccarDevice'}
    TraccarDevice:
      type: object
      required: [uniqueId]
      properties:
        uniqueId: {type: string, description: The asset.}
    TraccarPosition:
      type: object
      properties:
        fixTime: {type: string, format: date-time}
        latitude: {type: number, format: double}
        longitude: {type: number, format: double}
        accuracy: {type: number, description: Metres.}
        speed: {type: number, description: Knots.}
        valid: {type: boolean, description: False marks a fix to drop.}
    OwnTracksMessage:
      type: object
      properties:
        _type: {type: string, description: Only `location` is a ping.}
        lat: {type: number, format: double}
        lon: {type: number, format: double}
        tst: {type: integer, format: int64, description: Epoch seconds.}
        acc: {type: number, description: Metres. A negative one marks a fix to drop.}
        vel: {type: number, description: Kilometres an hour.}
        topic: {type: string, description: '`owntracks/user/device`, if nothing else names the device.'}
    OverlandBatch:
      type: object
      required: [locations]
      properties:
        locations: {type: array, items: {$ref: '#/components/schemas/OverlandLocation'}}
    OverlandLocation:
      type: object
      properties:
        geometry: {$ref: '#/components/schemas/Point'}
        properties: {$ref: '#/components/schemas/OverlandProperties'}
    OverlandProperties:
      type: object
      properties:
        device_id: {type: string}
        timestamp: {type: string, format: date-time}
        horizontal_accuracy: {type: number, description: Metres. A negative one marks a fix to drop.}
        speed: {type: number, description: Metres a second.}
    OverlandReply:
      type: object
      additionalProperties: false
      required: [result]
      properties:
        result: {type: string, enum: [ok]}

    Point:
      type: object
      required: [type, coordinates]
      properties:
        type: {type: string, enum: [Point]}
        coordinates: {type: array, items: {type: number, format: double}, description: 'Longitude, then latitude.'}
    Geometry:
      type: object
      description: A point is a circle's centre and a line a corridor's middle. Both need `radius_meters`.
      required: [type, coordinates]
      properties:
        type: {type: string, enum: [Point, LineString, Polygon, MultiPolygon]}
        coordinates: {type: array, items: {}, description: 'Positions of longitude and latitude, nested as GeoJSON has them for the type.'}
    # Optional lists may be null, or a generated Java client sends empty ones, and `assets: []` means no asset.
    FenceProperties:
      type: object
      description: Other properties are kept and returned untouched.
      additionalProperties: true
      properties:
        name: {type: string, description: The id by default.}
        consumers: {type: [array, 'null'], items: {type: string}, description: Names that subscriptions can select by.}
        radius_meters: {type: number}
        trigger_on: {$ref: '#/components/schemas/TriggerOn', description: The default is `both`.}
        active: {type: boolean, description: The default is true.}
        enter_margin_meters: {type: number, description: The default is 15.}
        exit_margin_meters: {type: number, description: 'The default is 25. Above the enter margin, unless both are 0.'}
        debounce_seconds: {type: number}
        dwell_seconds: {type: number}
        detect_cross: {type: boolean}
        on_expiry: {$ref: '#/components/schemas/OnExpiry', description: The default is `exit`.}
        assets: {type: [array, 'null'], items: {type: string}, description: 'The assets that it applies to. With neither this nor `asset_tags`, it applies to all.'}
        asset_tags: {type: [array, 'null'], items: {type: string}, description: It also applies to assets with any of these tags.}
        active_from: {type: string, description: 'An ISO 8601 instant, which is included.'}
        active_until: {type: string, description: 'An ISO 8601 instant, which is not included.'}
        active_hours: {$ref: '#/components/schemas/ActiveHours'}
        speed_limit_kph: {type: number, description: Publishes `speeding`.}
        expect_visit: {type: boolean, description: 'Publishes `missed`. Needs `assets`, and an active time that ends.'}
        approach_seconds: {type: number, description: 'Publishes `approach` this long before an asset is due, from 60 to 3,600. Needs `assets`.'}
        delete_at: {type: string, description: The ISO 8601 instant at which the service deletes the fence.}
        event_data: {type: [object, 'null'], additionalProperties: true, description: 'Up to 1 KB, which the fence''s events carry.'}
        owner_id: {type: string, description: 'Set by the service, as are the two times.'}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
    ActiveHours:
      type: object
      required: [timezone, windows]
      properties:
        timezone: {type: string, description: As in `Europe/Berlin`.}
        windows: {type: array, items: {$ref: '#/components/schemas/ActiveWindow'}}
    ActiveWindow:
      type: object
      required: [from, to]
      properties:
        days: {type: [array, 'null'], items: {type: string}, description: 'The days on which it opens, from `mon` to `sun`. All by default.'}
        from: {type: string, description: 'As in `22:00`.'}
        to: {type: string, description: 'If it is not after `from`, it is on the next day.'}
    GivenFence:
      type: object
      description: 'A Feature, a circle, or, only in `POST /fences`, a FeatureCollection. A circle''s other members are its properties. A bare geometry is taken too.'
      additionalProperties: true
      required: [type]
      properties:
        type: {type: string, enum: [Feature, FeatureCollection, circle]}
        id: {$ref: '#/components/schemas/Id', description: 'If absent, the property `id`, or else a generated one.'}
        geometry: {$ref: '#/components/schemas/Geometry', description: Of a Feature.}
        properties: {$ref: '#/components/schemas/FenceProperties', description: Of a Feature.}
        features: {type: [array, 'null'], items: {$ref: '#/components/schemas/GivenFence'}, description: Of a FeatureCollection.}
        center_lat: {type: number, format: double, description: Of a circle.}
        center_lng: {type: number, format: double, description: Of a circle.}
        radius_meters: {type: number, description: Of a circle.}
    FencePatch:
      type: object
      properties:
        geometry: {$ref: '#/components/schemas/Geometry'}
        properties: {type: object, additionalProperties: true, description: 'Each replaces the stored one. Null removes it, which restores its default.'}
    Fence:
      type: object
      additionalProperties: false
      required: [type, id]
      properties:
        type: {type: string, enum: [Feature]}
        id: {$ref: '#/components/schemas/Id'}
        geometry: {$ref: '#/components/schemas/Geometry', description: 'Absent, with `properties`, only where the answer to a save would pass 4 MB.'}
        properties: {$ref: '#/components/schemas/FenceProperties'}
        distance_meters: {type: number, description: Only with `near`. It is 0 inside the fence.}
    FenceDefaults:
      type: object
      additionalProperties: false
      required: [active, trigger_on, enter_margin_meters, exit_margin_meters, debounce_seconds, detect_cross, on_expiry]
      properties:
        active: {type: boolean}
        trigger_on: {$ref: '#/components/schemas/TriggerOn'}
        enter_margin_meters: {type: number}
        exit_margin_meters: {type: number}
        debounce_seconds: {type: number}
        detect_cross: {type: boolean}
        on_expiry: {$ref: '#/components/schemas/OnExpiry'}
    SavedFences:
      type: object
      additionalProperties: false
      required: [items, warnings]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Fence'}}
        warnings: {type: array, items: {$ref: '#/components/schemas/FenceWarning'}}
    Revision:
      type: object
      additionalProperties: false
      required: [revision, saved_at, effective_from, key_id, feature, settled]
      properties:
        revision: {type: integer, description: 'From 1 for each id, on across a deletion.'}
        saved_at: {type: string, format: date-time}
        effective_from: {type: [string, 'null'], format: date-time}
        key_id: {type: [string, 'null'], description: 'Null for a deletion that `delete_at` made, and for what an earlier release saved.'}
        feature: {anyOf: [{$ref: '#/components/schemas/Fence'}, {type: 'null'}], description: Null for a deletion.}
        settled: {type: boolean, description: Whether every asset's visits follow it.}
        void: {type: boolean, description: 'True if a restore has undone it, and otherwise absent.'}
        restored_to: {type: string, format: date-time, description: Only on the revision that a restore saved.}
    TrackFence:
      type: object
      additionalProperties: false
      required: [revision, current, feature]
      properties:
        revision: {type: integer}
        current: {type: boolean, description: Whether the fence has the same shape and rules now.}
        feature: {$ref: '#/components/schemas/Fence'}
    TrackFencePage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/TrackFence'}}
        next: {$ref: '#/components/schemas/Next'}
    RevisionPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Revision'}}
        next: {$ref: '#/components/schemas/Next'}
    Restore:
      type: object
      additionalProperties: false
      required: [to]
      properties:
        to: {type: string, format: date-time}
        id: {type: string, description: 'One fence. Without it, the edits of all are undone.'}
        dry_run: {type: boolean, description: True saves nothing.}
    RestoredFences:
      type: object
      additionalProperties: false
      required: [dry_run, items, next]
      properties:
        dry_run: {type: boolean}
        items: {type: array, items: {$ref: '#/components/schemas/RestoredFence'}}
        next: {$ref: '#/components/schemas/Next'}
    RestoredFence:
      type: object
      additionalProperties: false
      required: [id, action, voided]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        action: {type: string, enum: [restored, deleted], description: '`deleted` if there was no such fence then.'}
        voided: {type: array, items: {type: integer}, description: The revisions that are undone.}
    FenceWarning:
      type: object
      additionalProperties: false
      required: [fence_id, code, message]
      properties:
        fence_id: {type: [string, 'null'], description: Null if it is about a whole file.}
        code: {type: string}
        message: {type: string}
    Imported:
      type: object
      additionalProperties: false
      properties:
        create: {type: array, items: {$ref: '#/components/schemas/ImportedFence'}}
        replace: {type: array, items: {$ref: '#/components/schemas/ImportedFence'}}
        unchanged: {type: integer}
        skipped: {type: array, items: {$ref: '#/components/schemas/SkippedFence'}}
        warnings: {type: array, items: {$ref: '#/components/schemas/FenceWarning'}}
        total: {type: integer, description: The fences in the file.}
        done: {type: integer, description: The fences answered so far.}
        next: {$ref: '#/components/schemas/Next'}
        preview: {type: string, description: Only in a dry run's first answer. It holds an import to that dry run.}
        layers: {type: array, items: {type: string}, description: 'The only member with `list_layers`, and otherwise absent.'}
    ImportedFence:
      type: object
      additionalProperties: false
      required: [id, name]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        name: {type: string}
        replaces_name: {type: string, description: The name of the stored fence.}
        fields: {type: array, items: {type: string}, description: 'Only in `replace`. What changes: `geometry`, and properties by name.'}
        geometry: {$ref: '#/components/schemas/Geometry', description: Only with `shapes`.}
        radius_meters: {type: number}
    SkippedFence:
      type: object
      additionalProperties: false
      required: [id, name, code, message]
      properties:
        id: {type: [string, 'null']}
        name: {type: [string, 'null']}
        code: {type: string}
        message: {type: string}
    Occupant:
      type: object
      additionalProperties: false
      required: [asset_id, asset_name, since]
      properties:
        asset_id: {$ref: '#/components/schemas/Id'}
        asset_name: {type: [string, 'null']}
        since: {$ref: '#/components/schemas/Time'}

    Bands:
      type: object
      additionalProperties: false
      required: [enter_margin_meters, exit_margin_meters, parts]
      properties:
        enter_margin_meters: {type: number, description: As set.}
        exit_margin_meters: {type: number}
        parts: {type: array, items: {$ref: '#/components/schemas/BandPart'}}
    BandPart:
      type: object
      additionalProperties: false
      required: [enter_margin_meters, lines]
      properties:
        enter_margin_meters: {type: number, description: 'As used, which is less in a narrow part.'}
        lines: {type: array, items: {type: array, items: {type: array, items: {type: number, format: double}}}, description: 'A polygon''s boundary after repair, without cuts along the antimeridian or a pole. Empty for a circle or corridor.'}
    Explanation:
      type: object
      additionalProperties: false
      required: [fence_id, fence_name, verdict, was_inside, depth_meters, depth_is_capped, enter_margin_meters, asked_enter_margin_meters, exit_margin_meters, debounce_seconds, trigger_on, changes]
      properties:
        fence_id: {$ref: '#/components/schemas/Id'}
        fence_name: {type: string}
        revision: {type: integer, description: The revision that was in force.}
        verdict: {$ref: '#/components/schemas/Verdict'}
        was_inside: {type: boolean}
        depth_meters: {type: number, description: 'The distance to the boundary, positive inside.'}
        depth_is_capped: {type: boolean, description: Whether the true distance is greater.}
        enter_margin_meters: {type: number, description: As used by the part nearest the ping.}
        asked_enter_margin_meters: {type: number, description: As set.}
        exit_margin_meters: {type: number}
        debounce_seconds: {type: number}
        trigger_on: {$ref: '#/components/schemas/TriggerOn'}
        changes: {type: array, items: {$ref: '#/components/schemas/Change'}, description: Also those of timers that are due.}
    Verdict:
      type: string
      enum: [late, inactive, other_assets, enters, exits, crosses, pending, stays_outside, short_of_enter_margin,
             stays_inside, within_exit_margin, poor_accuracy, too_many_fences, closed_window, missing_tag, waiting_jump,
             stray]
    Explanations:
      type: object
      additionalProperties: false
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Explanation'}}
    Change:
      type: object
      additionalProperties: false
      required: [event_type, reason, published]
      properties:
        event_type: {$ref: '#/components/schemas/EventType'}
        reason: {$ref: '#/components/schemas/Reason'}
        published: {type: boolean, description: False if `trigger_on` or `on_expiry` hides it.}

    ProfileChange:
      type: object
      description: 'A member that is left out keeps its value, and null clears it.'
      properties:
        name: {type: [string, 'null'], description: 'Shown in the console, and as `asset_name` in events.'}
        tags: {type: [array, 'null'], items: {type: string}, description: 'Up to 32 labels, by which fences, subscriptions and lists select assets.'}
        event_data: {type: [object, 'null'], additionalProperties: true, description: 'Up to 1 KB, which the asset''s events carry.'}
        max_speed_kph: {type: [number, 'null'], description: Overrides the service's setting. 0 believes every fix.}
        offline_after_seconds: {type: [integer, 'null'], format: int64, description: 'Overrides the service''s setting. At least 60, or 0 for never.'}
    ProfileChanges:
      type: object
      required: [items]
      properties:
        items: {type: array, maxItems: 1000, items: {$ref: '#/components/schemas/ProfileItem'}}
    ProfileItem:
      type: object
      description: A `ProfileChange` and its asset.
      required: [id]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        name: {type: [string, 'null']}
        tags: {type: [array, 'null'], items: {type: string}}
        event_data: {type: [object, 'null'], additionalProperties: true}
        max_speed_kph: {type: [number, 'null']}
        offline_after_seconds: {type: [integer, 'null'], format: int64}
    SavedProfiles:
      type: object
      additionalProperties: false
      required: [saved]
      properties:
        saved: {type: integer}
    Profile:
      type: object
      additionalProperties: false
      required: [id, name, tags, event_data, max_speed_kph, offline_after_seconds]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        name: {type: [string, 'null']}
        tags: {type: array, items: {type: string}}
        event_data: {type: [object, 'null'], additionalProperties: true}
        max_speed_kph: {type: [number, 'null']}
        offline_after_seconds: {type: [integer, 'null'], format: int64}
    Asset:
      type: object
      additionalProperties: false
      required: [id, name, tags, event_data, max_speed_kph, offline_after_seconds, position, last_seen_at, fences, offline, settled, late_pings, too_old_pings, stray_pings, waiting_pings, skipped_enters]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        name: {type: [string, 'null']}
        tags: {type: array, items: {type: string}}
        event_data: {type: [object, 'null'], additionalProperties: true}
        max_speed_kph: {type: [number, 'null']}
        offline_after_seconds: {type: [integer, 'null'], format: int64}
        position: {anyOf: [{$ref: '#/components/schemas/AssetPosition'}, {type: 'null'}], description: Null if it has never reported.}
        last_seen_at: {type: [string, 'null'], format: date-time, description: When it was last heard.}
        fences: {type: array, items: {$ref: '#/components/schemas/Stay'}}
        offline: {type: boolean}
        settled: {type: boolean, description: False while late pings are still to be judged.}
        late_pings: {type: integer, format: int64, description: Pings that were older than one already judged.}
        too_old_pings: {type: integer, format: int64, description: 'Late pings that changed nothing, because the track of their time is gone.'}
        stray_pings: {type: integer, format: int64, description: Fixes that could not be believed.}
        waiting_pings: {type: integer, format: int64, description: Jumps that later fixes have yet to settle.}
        skipped_enters: {type: integer, format: int64, description: 'Enters that were skipped because it was in 1,000 fences.'}
        last_refusal: {anyOf: [{$ref: '#/components/schemas/Refusal'}, {type: 'null'}]}
        distance_meters: {type: number, format: double, description: Only in a list with `near`.}
    AssetPosition:
      type: object
      additionalProperties: false
      required: [lat, lng, ts, accuracy]
      properties:
        lat: {type: number, format: double}
        lng: {type: number, format: double}
        ts: {$ref: '#/components/schemas/Time'}
        accuracy: {type: [number, 'null']}
    Stay:
      type: object
      additionalProperties: false
      required: [fence_id, fence_name, since]
      properties:
        fence_id: {$ref: '#/components/schemas/Id'}
        fence_name: {type: string}
        since: {$ref: '#/components/schemas/Time'}
    Refusal:
      type: object
      description: The last ping that a device route dropped. It may lag by a minute.
      additionalProperties: false
      required: [at, code, reason]
      properties:
        at: {$ref: '#/components/schemas/Time'}
        code: {type: string}
        reason: {type: string}
    TrackPing:
      type: object
      additionalProperties: false
      required: [ts, lat, lng]
      properties:
        ts: {$ref: '#/components/schemas/Time'}
        lat: {type: number, format: double}
        lng: {type: number, format: double}
        accuracy: {type: number}
        speed_kph: {type: number}
        event_data: {type: object, additionalProperties: true}
        stray: {type: boolean, description: 'It could not be believed, and no rule saw it.'}
        untimed: {type: boolean, description: It was sent without `ts`.}
        heard_until: {type: string, format: date-time, description: 'Its last heartbeat, on the asset''s clock.'}

    Visit:
      type: object
      additionalProperties: false
      required: [id, asset_id, fence_id, fence_name, arrival, departure, duration_seconds, began_by, ended_by]
      properties:
        id: {type: string}
        asset_id: {$ref: '#/components/schemas/Id'}
        asset_name: {type: [string, 'null'], description: Only with `names`.}
        fence_id: {$ref: '#/components/schemas/Id'}
        fence_name: {type: string}
        arrival: {$ref: '#/components/schemas/Time'}
        departure: {type: [string, 'null'], format: date-time, description: Null while it is open.}
        duration_seconds: {type: [number, 'null']}
        began_by: {$ref: '#/components/schemas/Reason'}
        ended_by: {type: string, enum: [open, moved, fence_changed, fence_removed, expired, schedule, late_pings]}
        last_ping_at: {type: string, format: date-time, description: 'Up to when pings vouch for it. Only if it is open, or expiry or a schedule ended it.'}
    TrackPart:
      type: object
      description: A stop, or the trip between two stops.
      additionalProperties: false
      required: [asset_id, kind, start, end, meters, inferred_meters, lat, lng, fence_ids]
      properties:
        asset_id: {$ref: '#/components/schemas/Id'}
        kind: {type: string, enum: [stop, trip]}
        start: {$ref: '#/components/schemas/Time'}
        end: {$ref: '#/components/schemas/Time'}
        meters: {type: number, description: The sum of a trip's legs of up to 15 minutes. A stop has 0.}
        inferred_meters: {type: number, description: The sum of its longer legs.}
        lat: {type: [number, 'null'], description: A stop's place. Null for a trip.}
        lng: {type: [number, 'null']}
        fence_ids: {type: array, items: {type: string}, description: The fences that held a stop's place. A trip has none.}

    Distance:
      type: object
      additionalProperties: false
      required: [period, asset_id, fence_id, fence_name, meters, inferred_meters]
      properties:
        period: {type: string, description: As in `2024-05-20` or `2024-05`.}
        asset_id: {$ref: '#/components/schemas/Id'}
        fence_id: {type: [string, 'null'], description: Null for the asset's whole distance.}
        fence_name: {type: [string, 'null']}
        meters: {type: number, description: Of legs of up to 15 minutes.}
        inferred_meters: {type: number, description: Of longer legs.}

    VisitTotal:
      type: object
      additionalProperties: false
      required: [period, asset_id, fence_id, fence_name, visits, seconds, inferred_seconds]
      properties:
        period: {type: string, description: As in `2024-05-20` or `2024-05`.}
        asset_id: {$ref: '#/components/schemas/Id'}
        asset_name: {type: [string, 'null'], description: Only with `names`.}
        fence_id: {$ref: '#/components/schemas/Id'}
        fence_name: {type: string}
        visits: {type: integer, format: int64, description: Those that arrived in the period.}
        seconds: {type: number, description: Up to each visit's `last_ping_at`.}
        inferred_seconds: {type: number, description: The rest of the closed visits.}

    Event:
      type: object
      additionalProperties: false
      required: [schema_version, id, sequence, event_type, action, reason, asset_id, device_id, fence_id, fence_name, consumers, occurred_at, crs, geometry]
      properties:
        schema_version: {type: integer, description: Always 2.}
        id: {type: string, description: The same in every delivery of this event.}
        sequence: {type: integer, format: int64, description: Rises strictly per asset.}
        event_type: {$ref: '#/components/schemas/EventType'}
        action: {type: string, description: '`geofence_` and the type.'}
        reason: {$ref: '#/components/schemas/Reason'}
        asset_id: {$ref: '#/components/schemas/Id'}
        device_id: {$ref: '#/components/schemas/Id', description: The same as `asset_id`.}
        asset_name: {type: string}
        fence_id: {type: [string, 'null'], description: Null for `offline` and `online`.}
        fence_name: {type: [string, 'null']}
        consumers: {type: array, items: {type: string}}
        occurred_at: {$ref: '#/components/schemas/Time'}
        published_at: {type: string, format: date-time, description: When the service made it. Events of release 0.2.0 and earlier have none.}
        duration_seconds: {type: number, description: 'The length of the stay, on exits only.'}
        visit_id: {type: string, description: 'On `enter`, `exit` and `dwell`.'}
        late: {type: boolean, description: 'True if late pings revealed it, and otherwise absent.'}
        last_ping_at: {type: string, format: date-time, description: Only if a timer caused it with no ping.}
        speed_kph: {type: number, description: On `speeding`.}
        eta_seconds: {type: integer, description: 'On `approach`: the estimated time to the fence.'}
        distance_meters: {type: integer, description: 'On `approach`: the straight line to its boundary.'}
        before: {anyOf: [{$ref: '#/components/schemas/Visit'}, {type: 'null'}], description: 'On a correction: the visit to remove, or null for one that was missed.'}
        after: {anyOf: [{$ref: '#/components/schemas/Visit'}, {type: 'null'}], description: 'On a correction: the visit to add, or null for one that never happened.'}
        data: {$ref: '#/components/schemas/EventData'}
        crs: {type: string, description: 'Always `EPSG:4326`.'}
        geometry: {anyOf: [{$ref: '#/components/schemas/Point'}, {type: 'null'}], description: 'Null for an asset that has never reported, and for a customer key.'}
    EventData:
      type: object
      description: The `event_data` of each that has any.
      additionalProperties: false
      properties:
        fence: {type: object, additionalProperties: true}
        asset: {type: object, additionalProperties: true}
        ping: {type: object, additionalProperties: true}

    SubscriptionChange:
      type: object
      description: A member that is left out keeps its value. A null selector selects everything.
      properties:
        name: {type: [string, 'null'], maxLength: 256}
        callback_url: {type: string, description: 'Needed at creation. Public HTTPS, unless the operator allows private webhooks.'}
        format: {$ref: '#/components/schemas/WebhookFormat', description: The default is `json`.}
        headers: {type: [object, 'null'], additionalProperties: {type: string}, description: 'Up to 10, which replace all earlier ones. Their values are never returned.'}
        secret: {type: string, description: Generated at creation if absent.}
        rotate_secret: {type: boolean, description: True has the service make a new secret.}
        fence_id: {type: [string, 'null']}
        consumer: {type: [string, 'null']}
        asset_id: {type: [string, 'null']}
        asset_tag: {type: [string, 'null']}
        event_types: {type: [array, 'null'], items: {$ref: '#/components/schemas/EventType'}}
        active: {type: boolean, description: 'The default is true. While false, its events are kept as failed deliveries.'}
    Subscription:
      type: object
      additionalProperties: false
      required: [id, name, callback_url, format, header_names, fence_id, consumer, asset_id, asset_tag, event_types, active, paused_reason, health, unsent, created_at, updated_at]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        name: {type: [string, 'null']}
        callback_url: {type: string, description: 'A `read` key sees only its host, here and in deliveries.'}
        format: {$ref: '#/components/schemas/WebhookFormat'}
        header_names: {type: array, items: {type: string}}
        secret: {type: string, description: Only in the answer that made it.}
        fence_id: {type: [string, 'null']}
        consumer: {type: [string, 'null']}
        asset_id: {type: [string, 'null']}
        asset_tag: {type: [string, 'null']}
        event_types: {type: [array, 'null'], items: {$ref: '#/components/schemas/EventType'}}
        active: {type: boolean}
        paused_reason: {type: [string, 'null'], description: '`gone` while a 410 has it paused.'}
        health: {$ref: '#/components/schemas/SubscriptionHealth'}
        unsent: {$ref: '#/components/schemas/Unsent'}
        created_at: {$ref: '#/components/schemas/Time'}
        updated_at: {$ref: '#/components/schemas/Time'}
        warnings: {type: array, items: {$ref: '#/components/schemas/SubscriptionWarning'}, description: Only in the answer to a write.}
    SubscriptionHealth:
      type: object
      additionalProperties: false
      required: [status, failing_since, last_error, held_until]
      properties:
        status: {type: string, enum: [untried, ok, failing]}
        failing_since: {type: [string, 'null'], format: date-time}
        last_error: {type: [string, 'null']}
        held_until: {type: [string, 'null'], format: date-time, description: The end of the hold that a 429 asked for.}
    Unsent:
      type: object
      additionalProperties: false
      description: Failed deliveries that have been neither replayed nor dismissed.
      required: [count, complete]
      properties:
        count: {type: integer}
        complete: {type: boolean, description: "False if there may be more, since only an owner's newest 5,000 are counted."}
    SubscriptionWarning:
      type: object
      additionalProperties: false
      required: [code, message]
      properties:
        code: {type: string}
        message: {type: string}
    Delivery:
      type: object
      additionalProperties: false
      required: [id, subscription_id, callback_url, status, error, event_id, event, queued_at, next_attempt_at, waiting_behind, replays, attempts]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        subscription_id: {$ref: '#/components/schemas/Id'}
        callback_url: {type: [string, 'null'], description: 'Where it will go, or else where it last went. Null for the event bus, or if that is unknown.'}
        status: {$ref: '#/components/schemas/DeliveryStatus'}
        error: {type: [string, 'null'], description: Why it failed or was cancelled.}
        event_id: {type: string}
        event: {$ref: '#/components/schemas/Event'}
        queued_at: {$ref: '#/components/schemas/Time'}
        next_attempt_at: {type: [string, 'null'], format: date-time}
        waiting_behind: {type: [string, 'null'], description: The delivery that must end before this one is tried.}
        replays: {type: integer}
        attempts: {type: array, items: {$ref: '#/components/schemas/Attempt'}, description: 'The last 20, oldest first.'}
    Attempt:
      type: object
      additionalProperties: false
      required: [at, duration_ms, status_code, error, callback_url]
      properties:
        at: {$ref: '#/components/schemas/Time'}
        duration_ms: {type: integer}
        status_code: {type: [integer, 'null']}
        error: {type: [string, 'null'], description: Why no answer came.}
        callback_url: {type: [string, 'null'], description: 'Null for the event bus, and for an attempt of release 0.2.0 or earlier.'}
    Retried:
      type: object
      additionalProperties: false
      required: [retried]
      properties:
        retried: {type: integer, description: 'The waits that were cut short, counted up to 1,000.'}
    Dismissed:
      type: object
      additionalProperties: false
      required: [dismissed, next]
      properties:
        dismissed: {type: integer}
        next: {$ref: '#/components/schemas/Next'}
    Replayed:
      type: object
      additionalProperties: false
      required: [replayed, next]
      properties:
        replayed: {type: integer}
        next: {$ref: '#/components/schemas/Next'}

    KeyRequest:
      type: object
      required: [scope]
      properties:
        scope: {$ref: '#/components/schemas/Scope'}
        asset_id: {type: [string, 'null'], description: 'The only asset that this ingest key may report, or the one that this share key follows.'}
        fence_id: {type: [string, 'null'], description: The fence to which this share key follows its asset. It must exist and apply to the asset.}
        consumer: {type: [string, 'null'], description: 'Makes this read key a customer key, which sees only what concerns this consumer.'}
        name: {type: [string, 'null'], maxLength: 256, description: Shown in the list of keys and in the audit log.}
        expires_at: {type: [string, 'null'], format: date-time, description: 'When it stops working. Epoch seconds are taken too. The default is never, but a share key needs one within 7 days.'}
    Key:
      type: object
      additionalProperties: false
      required: [id, scope, asset_id, fence_id, consumer, name, created_at, expires_at]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        key: {type: string, description: Only in the answer that made it.}
        scope: {$ref: '#/components/schemas/Scope'}
        asset_id: {type: [string, 'null']}
        fence_id: {type: [string, 'null']}
        consumer: {type: [string, 'null']}
        name: {type: [string, 'null']}
        created_at: {$ref: '#/components/schemas/Time'}
        expires_at: {type: [string, 'null'], format: date-time}
    ShareStatus: {type: string, enum: [on_the_way, arrived, ended]}
    Share:
      type: object
      additionalProperties: false
      description: Once `status` is not `on_the_way` it never changes, and the last four members are null.
      required: [status, asset_name, fence, position, last_ping_at, distance_meters, eta_seconds]
      properties:
        status: {$ref: '#/components/schemas/ShareStatus'}
        asset_name: {type: [string, 'null'], description: The name in the asset's profile.}
        fence: {type: [object, 'null'], additionalProperties: true, description: 'A GeoJSON Feature with the shape, radius and name alone. Null if the link is over, and that revision is no longer kept.'}
        position: {anyOf: [{$ref: '#/components/schemas/Point'}, {type: 'null'}], description: Also null while the asset has no known place.}
        last_ping_at: {type: [string, 'null'], format: date-time}
        distance_meters: {type: [integer, 'null'], description: The straight line to the boundary.}
        eta_seconds: {type: [integer, 'null'], description: 'From the last ping. Null if the asset stands, has yet to move, or has sent no fix for 10 minutes.'}
    AuditEntry:
      type: object
      additionalProperties: false
      required: [at, key_id, key_name, action, ids]
      properties:
        at: {$ref: '#/components/schemas/Time'}
        key_id: {type: [string, 'null'], description: '`operator` for the key that `serve` was started with, and null for a command that wrote straight to the store.'}
        key_name: {type: [string, 'null']}
        action: {type: string, description: 'A kind of thing and a verb, such as `fence.saved` or `key.revoked`.'}
        ids: {type: array, items: {type: string}, description: What the request named. One that names very many has several entries.}
        uncertain: {type: boolean, description: 'Only there, as true, if the write is under way or was cut short, so that it may not have taken effect.'}
    Caller:
      type: object
      additionalProperties: false
      required: [owner, scope]
      properties:
        owner: {$ref: '#/components/schemas/Id'}
        scope: {$ref: '#/components/schemas/Scope'}
        consumer: {type: string, description: Only for a customer key.}

    FeedPage:
      type: object
      additionalProperties: false
      required: [items, next, caught_up]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Event'}}
        next: {type: string, description: The cursor to go on from. It is never null.}
        caught_up: {type: boolean, description: 'False if more may be waiting, even where this page is short or empty.'}
    FencePage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Fence'}}
        next: {$ref: '#/components/schemas/Next'}
    OccupantPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Occupant'}}
        next: {$ref: '#/components/schemas/Next'}
    AssetPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Asset'}}
        next: {$ref: '#/components/schemas/Next'}
    TrackPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/TrackPing'}}
        next: {$ref: '#/components/schemas/Next'}
    VisitPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Visit'}}
        next: {$ref: '#/components/schemas/Next'}
    TrackPartPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/TrackPart'}}
        next: {$ref: '#/components/schemas/Next'}
    DistancePage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Distance'}}
        next: {$ref: '#/components/schemas/Next'}
    VisitTotalPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/VisitTotal'}}
        next: {$ref: '#/components/schemas/Next'}
    EventPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Event'}}
        next: {$ref: '#/components/schemas/Next'}
    SubscriptionPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Subscription'}}
        next: {$ref: '#/components/schemas/Next'}
    DeliveryPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Delivery'}}
        next: {$ref: '#/components/schemas/Next'}
    AuditPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}
        next: {$ref: '#/components/schemas/Next'}
    KeyPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Key'}}
        next: {$ref: '#/components/schemas/Next'}
