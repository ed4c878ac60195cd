exports.named = require.main === module;
